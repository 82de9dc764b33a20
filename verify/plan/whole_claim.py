"""The proof of a whole claim at once: for every size, and for every step of an orbit."""

from verify.kernel.theorem import Theorem
from verify.plan.case_record import WholeProof
from verify.plan.examination import Examination
from verify.pool.units import Plan


def prove_whole(exam: Examination) -> Plan[None]:
    """Comes after the first sizes have been run, since a false goal would eat the whole budget."""
    resized = exam.target.settings.sizes.keys() & {name for size in exam.sizes for name in size}
    if "prove" in exam.engines and not resized and exam.judgement().verdict == "tested":
        exam.whole = yield from _attempt(exam, list(exam.target.lemmas))


def _attempt(exam: Examination, lemmas: list[Theorem]) -> Plan[WholeProof]:
    """The place for a prover of symbolic sizes. `proved` and `every_size` are read from what it returns."""
    yield from ()
    return WholeProof()
