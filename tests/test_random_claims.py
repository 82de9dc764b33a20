import pytest

from tests.random_claims import ENGINES, RandomClaim, compare
from verify.results import ClaimResult


@pytest.mark.parametrize("engines", ENGINES)
def test_no_engine_gives_a_wrong_verdict(engines):
    first = 100 * ENGINES.index(engines)
    verdicts, wrong = compare(range(first, first + 100), engines)
    assert wrong == []
    assert verdicts["refuted"] > 5 and verdicts["proved"] + verdicts["tested"] > 10


def test_the_brute_force_objects_to_wrong_verdicts():
    claims = [claim for claim in map(RandomClaim, range(60)) if not claim.real]
    objections = [claim.objection(ClaimResult("c", "proved", 1, None), "prove") for claim in claims]
    assert {"", "it is refuted", "it is undefined", "it is vacuous"} == set(objections)
