import runpy
from pathlib import Path

import pytest

harness = runpy.run_path(str(Path(__file__).with_name("random_claims.py")))


@pytest.mark.parametrize("engines", harness["ENGINES"])
def test_no_engine_gives_a_wrong_verdict(engines):
    first = 100 * harness["ENGINES"].index(engines)
    verdicts, wrong = harness["compare"](range(first, first + 100), engines)
    assert wrong == []
    assert verdicts["refuted"] > 10 and verdicts["proved"] + verdicts["tested"] > 10


def test_the_brute_force_objects_to_wrong_verdicts():
    from verify.results import ClaimResult

    claims = [claim for claim in map(harness["RandomClaim"], range(60)) if not claim.real]
    objections = [claim.objection(ClaimResult("c", "proved", 1, None), "prove") for claim in claims]
    assert {"", "it is refuted", "it is undefined", "it is vacuous"} == set(objections)
