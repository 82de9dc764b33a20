"""Random instances, each a pure function of a seed and an index."""

from functools import partial

from verify.batch import sweeps
from verify.batch.instructions import LANES
from verify.batch.tape import undecided_tape
from verify.hunt.prepared_case import PreparedCase
from verify.hunt.sweeping import sweep_tape
from verify.kernel.fingerprints import LAST
from verify.kernel.tally import Tally
from verify.kernel.verdict import Findings


def sample(
    prepared: PreparedCase, seed: int, span: range, total: int, exact_runs: int, ceiling: int = LAST
) -> Findings:
    """Checks `span` of the `total` instances. It must start at a multiple of LANES.

    `ceiling` is that of the tally so far, and saves taking fingerprints that it would drop.
    """
    findings, tape = Findings(held=Tally(ceiling)), prepared.tape_for(total)
    # The lanes of a block share their scales, so a short run takes fewer from each.
    lanes = min(LANES, 1 << (total // 64).bit_length())
    source = sweeps.sampled(prepared.knobs, prepared.variables, seed, lanes, prepared.costs.bits)
    if tape:
        sweep_tape(prepared, tape, source, span, findings, exact_runs, listed=False)
        return findings
    spare = len(span) + exact_runs
    for weights, _ in sweeps.Sweep(undecided_tape(prepared.knobs), source, span.start, span.stop):
        run = prepared.judge(partial(prepared.space.build, weights), findings)
        spare -= 20 if run.outcome == "tie" else 1
        if run.outcome in ("refuted", "error") or spare < 0:
            break
    return findings
