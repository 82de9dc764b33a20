"""The digits that a format gives, and flint's values where Python asks for their truth or their type."""

import pytest

SETUP = """
import flint, itertools
F = flint.fq_default_ctx(2, 2)
zero, one, g = F.zero(), F.one(), F.gen()
"""
HOLDING = [
    'return f"{99 / 11:02}" == "{:0{}}".format(99 / 11, 2) == format(99 / 11, "02d") == "09"',
    'return f"{10 / 2:b} {10 / 2:.>3} {10**20:.>22}" == "101 ..5 .1" + "0" * 20',
    'return f"{math.factorial(23):.0f}" == "25852016738884976640000"',
    'n = 10**25 + 1\nreturn format(n, ".0f") == "{:.0f}".format(n) == "{k:.0f}".format(k=n) == f"{n!r:>3}" == str(n)',
    'return f"{10**25 + 1:.25e}" == "1." + "0" * 24 + "1e+25" and f"{2**60:x}" == "1" + "0" * 15',
    'return f"{125 * 10**30 + 1:.1e} {125 * 10**30:.1e} {0.35:.1g} {1 / 3:e}" == "1.3e+32 1.2e+32 0.4 3.333333e-01"',
    'return "%.1f %d" % (3, 4) == "3.0 4" and "%d" % 10**20 == "1" + "0" * 20',
    'n = 10**25 + 1\nreturn "{n:.0f}".format_map({"n": n}) == "{0[0]:.0f}".format([n]) == str(n)',
    "return list(np.extract([zero, g], [1, 2])) == [2] == list(np.compress([zero, g], [1, 2]))",
    "return ~(10 / 2) == -6",
    "return not g + g and bool(g) and (x := zero or g) == g and (y := zero and g) == 0",
    "return not any([zero]) and not all([g, zero]) and [x for x in (zero, g) if x] == [g]",
    "return np.count_nonzero([g, zero, one]) == 2 and list(np.flatnonzero([zero, g])) == [1]",
    "return list(np.where([zero, g])[0]) == [1] and list(np.where([zero, g], 1, 2)) == [2, 1]",
    "return np.trim_zeros([zero, g, zero]) == [g] and list(itertools.compress('ab', [zero, g])) == ['b']",
    "return list(itertools.filterfalse(lambda x: x * x + x + 1, [one, g])) == [g]",
    "return isinstance(flint.fmpq(1, 3) + 1, flint.fmpq) and not isinstance(flint.fmpz(1) / 2, flint.fmpz)",
    "match flint.fmpq(1, 3) + 1:\n    case flint.fmpq():\n        return True\nreturn False",
]
REFUSED = {
    'return ("%.0f" % 5**23).endswith("5")': "every digit right",
    'return ("%(n).0f" % {"n": 5**23}).endswith("5")': "every digit right",
    'return ("%.*f" % (0, 5**23)).endswith("5")': "every digit right",
    "return np.equal(np.flatnonzero([0]), [0]).all()": "differ in length",
    "return isinstance(flint.fmpz(4) / 2, flint.fmpz)": "x == floor(x)",
}


@pytest.mark.parametrize("body", HOLDING)
def test_holds(expect_holding, body):
    expect_holding(SETUP + body)


@pytest.mark.parametrize("body", REFUSED)
def test_refused(expect_refusal, body):
    expect_refusal(SETUP + body, REFUSED[body])
