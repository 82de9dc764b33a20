"""`in`, on numbers, is read as a formula."""

import pytest


@pytest.mark.parametrize(
    ("domain", "statement", "verdict"),
    [
        ("Reals()", "7 * x not in [1234, 5678]", "refuted"),
        ("Reals(gt=0)", "-x not in (0, 1, x)", "proved"),
        ("Reals()", "abs(x) in (x, -x)", "proved"),
        ("Integers()", "(2 * x + 1) % 4 in {1, 3}", "proved"),
        ("Integers()", "3 * x not in range(100_001, 100_010, 4)", "refuted"),
        ("Integers()", "4 * x not in range(100_001, 100_010, 4)", "proved"),
        ("Reals()", "x * x > -1e-5000 and x not in []", "proved"),
    ],
)
def test_verdicts(check_claim, domain, statement, verdict):
    assert check_claim(f"@claim\n@forall(x={domain})\ndef c(x):\n    return {statement}").verdict == verdict
