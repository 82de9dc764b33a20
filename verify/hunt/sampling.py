"""Random instances, each a pure function of a seed and an index."""

from functools import partial

from verify.batch import sweeps
from verify.batch.instructions import LANES
from verify.batch.tape import undecided_tape
from verify.hunt.prepared_case import PreparedCase
from verify.hunt.sweeping import TIE_RUNS, sweep_tape
from verify.kernel.fingerprints import LAST
from verify.kernel.tally import Tally
from verify.kernel.verdict import Findings

LEAST_BLOCKS = 64  # about so many, even in a short run
UNPROJECTED = 1 / 8  # of the instances of a claim that assumes an equation
LEAST_PROJECTED, UNTAPED_BOOST = 16, 6  # where it takes plain runs: the fewest instances; times the usual work


def sample(
    prepared: PreparedCase, seed: int, span: range, total: int, exact_runs: int, ceiling: int = LAST
) -> Findings:
    """Checks `span` of the `total` instances. It must start at a multiple of LANES.

    `ceiling` is that of the tally so far, and saves taking fingerprints that it would drop.
    """
    projected = prepared.projected
    if projected is prepared:
        return _sample(prepared, seed, span, total, exact_runs, ceiling)
    # Some stay as they are drawn, since an equation may have solutions that the projection never gives.
    kept = int(len(span) * UNPROJECTED) // LANES * LANES
    findings = _sample(prepared, seed, span[:kept], total, int(exact_runs * UNPROJECTED), ceiling)
    rest, dearer = span[kept:], projected.costs.run / prepared.costs.run
    if not projected.tape_for(total):
        each = prepared.costs.lane if prepared.tape_for(total) else prepared.costs.run
        rest = rest[: max(int(UNTAPED_BOOST * len(rest) * each / projected.costs.run), LEAST_PROJECTED)]
    if not findings.broken:
        findings.add(_sample(projected, seed, rest, total, int(exact_runs / dearer), ceiling))
    return findings


def _sample(prepared: PreparedCase, seed: int, span: range, total: int, exact_runs: int, ceiling: int) -> Findings:
    findings, tape = Findings(held=Tally(ceiling)), prepared.tape_for(total)
    # The lanes of a block share their scales, so a short run takes fewer from each.
    lanes = min(LANES, 1 << (total // LEAST_BLOCKS).bit_length())
    source = sweeps.sampled(prepared.knobs, prepared.variables, seed, lanes, prepared.costs.bits)
    if tape:
        sweep_tape(prepared, tape, source, span, findings, exact_runs, listed=False)
        return findings
    spare = len(span) + exact_runs
    for weights, _ in sweeps.Sweep(undecided_tape(prepared.knobs), source, span.start, span.stop):
        run = prepared.judge(partial(prepared.space.build, weights), findings)
        spare -= TIE_RUNS if run.outcome == "tie" else 1
        if run.outcome in ("refuted", "error") or spare < 0:
            break
    return findings
