"""Runs a case's tape over many instances, and plain runs on those that it leaves open."""

from functools import partial

from verify.batch import sweeps
from verify.batch.instructions import SURELY_FALSE, SURELY_UNDEFINED
from verify.batch.tape import Tape
from verify.errors import Disagreement
from verify.hunt.prepared_case import PreparedCase
from verify.kernel.tally import CAPACITY
from verify.kernel.verdict import Findings

TIE_RUNS = 20  # a tie is run at every precision, so it counts as this many runs
OVERDRAFT = 10_000  # the runs that sure failures may still take, once there are none left
# Bounds on the OK register, below which lie any sure failure, and a sure refutation alone.
FAILING, REFUTING = SURELY_UNDEFINED / 2, (SURELY_UNDEFINED + SURELY_FALSE) / 2


def sweep_tape(
    prepared: PreparedCase,
    tape: Tape,
    source: sweeps.Source,
    span: range,
    findings: Findings,
    exact_runs: int,
    listed: bool,
) -> int:
    """Makes plain runs while `exact_runs` lasts, and returns the rest."""
    space = prepared.space
    # A long enumeration of a finite domain counts itself, and is too quick to be worth slowing.
    counts_itself = listed and space.count is not None and max(findings.listed, span.start) > CAPACITY
    findings.held.missed |= counts_itself
    tally = None if counts_itself else findings.held
    sweep = sweeps.Sweep(tape, source, span.start, span.stop, tally, prepared.batch.columns)
    unsettled = 0
    for weights, ok in sweep:
        if exact_runs <= 0:
            sweep.keep_below = REFUTING if "undefined" in findings.failures else FAILING
            if ok >= sweep.keep_below:
                unsettled += 1
                continue
        outcome = prepared.judge(partial(space.build, weights), findings, listed).outcome
        exact_runs -= TIE_RUNS if outcome == "tie" else 1
        if ok < 0 and outcome in ("holds", "skipped") and space.regular:
            raise Disagreement(f"the batch evaluator failed an instance that a plain run found {outcome}")
        if outcome in ("refuted", "error") or exact_runs < -OVERDRAFT:
            break
    unsettled += sweep.unsettled
    findings.unsettled += unsettled
    if listed:
        findings.listed += sweep.passed
        findings.gaps += unsettled + (exact_runs < -OVERDRAFT)
    else:
        findings.drawn += sweep.passed
    return exact_runs
