"""Forges each side condition of the rule "algebra" alone. Each forgery would otherwise prove something false."""

from fractions import Fraction

import pytest

from tests.provers.graphs import Graph, build
from verify.kernel.algebra import moves, orthant
from verify.kernel.algebra.polynomials import ring_of, written
from verify.kernel.algebra.radicals import Radical, absolute, joined
from verify.kernel.algebra.system import System, fact_of
from verify.kernel.algebra.translation import Translation
from verify.kernel.proofs import Rejected, Work
from verify.kernel.sign_sets import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO
from verify.kernel.theorem import check
from verify.terms.goal import Goal, Step
from verify.terms.term import variable

RING = ring_of(3)
x, y, z = RING.gens()
ONE, EVIDENT = RING.constant(1), ["evident"]


def work():
    return Work(10**7)


def system(*facts):
    return System(RING, [fact_of([(polynomial, 1)], signs, work()) for polynomial, signs in facts], work())


def position(known, polynomial):
    return next(i for i, fact in enumerate(known.facts) if known.expanded(fact) in (polynomial, -polynomial))


def rejected(reason, known, proof):
    with pytest.raises(Rejected, match=reason):
        moves.check_refutation(known, proof)


def term(*factors, basis=(ONE,), gram=(["1"],)):
    return [list(map(written, factors)), list(map(written, basis)), list(gram)]


def test_a_true_sum_of_squares_is_accepted():
    form = x**2 - x * y + y**2
    squares = term(basis=(x, y), gram=(["1", "-1/2"], ["1"]))
    moves.check_refutation(system((form, NEGATIVE)), ["squares", [term(-form), squares]])


INDEFINITE = x**2 + 4 * x * y + y**2
FORGED_SQUARES = [
    ("may be negative", [(x, POSITIVE)], [term(x), term(-x)]),
    ("may be negative", [(x + y, POSITIVE), (x, NONPOSITIVE)], [term(x + y), term(-x), term(-y)]),
    ("not positive definite", [], [term(), term(gram=(["-1"],))]),
    ("not positive definite", [], [term(gram=(["0"],))]),
    (
        "not positive definite",
        [(INDEFINITE, NEGATIVE)],
        [term(-INDEFINITE), term(basis=(x, y), gram=(["1", "2"], ["1"]))],
    ),
    ("add up", [(x, POSITIVE)], [term(x)]),
    ("no term is positive", [(x, ZERO)], [term(x), term(-x)]),
    ("no term is positive", [(x, ZERO)], [term(basis=(x,)), term(x, -x)]),
    ("no term is positive", [], [term(basis=(), gram=())]),
    ("wrong length", [], [term(basis=(x, y), gram=(["1"], ["1"]))]),
    ("malformed", [], [term(gram=([1.0],))]),
    ("malformed", [], [term(gram=(["1/0"],))]),
]


@pytest.mark.parametrize(("reason", "facts", "terms"), FORGED_SQUARES)
def test_a_forged_sum_of_squares(reason, facts, terms):
    rejected(reason, system(*facts), ["squares", terms])


@pytest.mark.parametrize(
    ("reason", "facts", "proof"),
    [
        ("not evident", [(x, POSITIVE)], EVIDENT),
        ("not evident", [(x, NONNEGATIVE), (y, NONNEGATIVE), (x + y, NONPOSITIVE)], EVIDENT),
        ("not evident", [(x**2 * y, NONPOSITIVE), (y, POSITIVE)], EVIDENT),
        ("unknown", [], ["believe"]),
        ("wrong length", [(x, POSITIVE)], ["split", [written(x), NEGATIVE], [EVIDENT]]),
        ("not evident", [(x, ZERO)], ["split", [written(x), NEGATIVE], [EVIDENT, EVIDENT]]),
        ("may be zero", [(x, ZERO)], ["define", [written(ONE), written(x)], [EVIDENT]]),
        ("such a power", [(x, NEGATIVE)], ["inflate", [[0], 2], [EVIDENT]]),
        ("such a power", [(x, ZERO)], ["inflate", [[0], 0], [EVIDENT]]),
        ("not an equation", [(x, POSITIVE)], ["eliminate", [0, 0], [EVIDENT]]),
        ("not an equation", [(x**2 + x - 3, ZERO)], ["eliminate", [0, 0], [EVIDENT]]),
        ("not an equation", [(x - 3, ZERO)], ["eliminate", [0, 1], [EVIDENT]]),
        ("not linear", [(x**2 - 2, ZERO)], ["eliminate", [0, 0], [EVIDENT]]),
        ("may be zero", [(x * y - z, ZERO)], ["eliminate", [0, 0], [EVIDENT]]),
        ("not an integer in range", [(x, ZERO)], ["eliminate", [-1, 0], [EVIDENT]]),
    ],
)
def test_a_forged_move(reason, facts, proof):
    rejected(reason, system(*facts), proof)


def test_elimination_by_a_negative_coefficient_turns_the_signs_round():
    known = system((y, NEGATIVE), (x * y - z, ZERO), (x, POSITIVE))
    (after,) = moves.eliminate(known, [position(known, x * y - z), 0])
    assert after.signs(z) == NEGATIVE


def test_a_new_unknown_has_the_sign_of_its_quotient():
    (after,) = moves.define(system((x, NONNEGATIVE), (y, NEGATIVE)), [written(x), written(y)])
    assert after.unknown_signs[-1] == NONPOSITIVE


SIGNED = [(x, NONNEGATIVE), (y, NONNEGATIVE), (z, NONNEGATIVE)]


@pytest.mark.parametrize(
    ("reason", "facts", "target", "roots"),
    [
        ("not strict", [*SIGNED, (x + y, NONPOSITIVE)], x + y, []),
        ("may be negative", [(x + 1, NEGATIVE)], x + 1, []),
        ("may be negative", [(x, POSITIVE), (y**2 - x, ZERO), (y + 1, NEGATIVE)], y + 1, [(y**2 - x, 1)]),
        ("may be negative", [(y, POSITIVE), (y**2 + x, ZERO), (y - 1, NEGATIVE)], y - 1, [(y**2 + x, 1)]),
        ("not an equation", [*SIGNED, (y**2 - x, POSITIVE), (y - 1, NEGATIVE)], y - 1, [(y**2 - x, 1)]),
        ("may be zero", [*SIGNED, (y**2 * z - x, ZERO), (y - 1, NEGATIVE)], y - 1, [(y**2 * z - x, 1)]),
        ("twice", [*SIGNED, (y**2 - x, ZERO), (y - 1, NEGATIVE)], y - 1, [(y**2 - x, 1)] * 2),
        ("before", [*SIGNED, (y**2 - x, ZERO), (y - 1, NEGATIVE)], y - 1, [(y**2 - x, 1), (y**2 - x, 0)]),
        (
            "sum of roots",
            [*SIGNED, (y**2 - x, ZERO), (z**2 - y - 1, ZERO), (z - 2, NEGATIVE)],
            z - 2,
            [(y**2 - x, 1), (z**2 - y - 1, 2)],
        ),
    ],
)
def test_a_forged_passage_to_the_orthant(reason, facts, target, roots):
    known = system(*facts)
    argument = [position(known, target), [[position(known, equation), root] for equation, root in roots], []]
    rejected(reason, known, ["orthant", argument, [EVIDENT]])


def test_a_polynomial_that_is_called_nonnegative_must_be_shown_so():
    known = system(*SIGNED, (y**2 - (x - 1) ** 2, ZERO), (y - 1, POSITIVE))  # it holds for x > 2
    u, t = ring_of(2).gens()
    argument = [position(known, y - 1), [[position(known, y**2 - (x - 1) ** 2), 1]], [written(t - u)]]
    rejected("wrong length", known, ["orthant", argument, [EVIDENT]])
    rejected("coefficient is negative", known, ["orthant", argument, [EVIDENT, EVIDENT]])


def plain(polynomial):
    return [Radical(polynomial, {})]


def root(polynomial, q=2):
    return joined({}, absolute(polynomial, [], work()), Fraction(1, q))


def guess(sign, top=ONE, bottom=ONE):
    return [sign, written(top), written(bottom)]


BELOW_ROOT = [Radical(ONE, {}), Radical(-ONE, root(x))]  # 1 − √x
FORGED_ON_ORTHANT = [
    ("coefficient is negative", plain(x - y), EVIDENT),
    ("unknown", plain(x - y), ["believe"]),
    ("not a polynomial", BELOW_ROOT, ["squares", []]),
    ("wrong length", plain(x - y), ["order", [[0, 1], ["1", "1"]], [EVIDENT]]),  # there is no symmetry
    ("coefficient is negative", plain(x - y), ["order", [[0, 1], ["1", "1"]], [EVIDENT, EVIDENT]]),
    ("twice", plain(2 * x - y), ["order", [[0, 0], ["1", "1"]], [EVIDENT]]),
    ("not positive", plain(-x), ["order", [[0], ["-1"]], [EVIDENT]]),
    ("not positive", plain(x - y), ["stretch", ["1", "0", "1"], [EVIDENT]]),
    ("divisor is zero", plain(-x), ["divide", [written(0 * x), written(ONE)], [EVIDENT, EVIDENT]]),
    ("remainder", plain(x - y), ["divide", [written(ONE), written(x)], [EVIDENT, EVIDENT]]),
    ("coefficient is negative", plain(x - y), ["divide", [written(ONE), written(x - y)], [EVIDENT, EVIDENT]]),
    ("exponent is zero", BELOW_ROOT, ["powers", [0, [0]], [EVIDENT, EVIDENT]]),
    ("coefficient is negative", plain(-x), ["powers", [2, [0]], [EVIDENT, EVIDENT]]),  # the larger side is negative
    ("coefficient is negative", BELOW_ROOT, ["powers", [2, [0, 0]], [EVIDENT, EVIDENT]]),
    ("no sign", BELOW_ROOT, ["bound", [[], [None, guess(0)]], [EVIDENT, EVIDENT]]),
    ("not positive", BELOW_ROOT, ["bound", [[], [None, guess(-1, top=-ONE)]], [EVIDENT, EVIDENT]]),
    ("not positive", BELOW_ROOT, ["bound", [[], [None, guess(-1, bottom=x - y)]], [EVIDENT, EVIDENT]]),
    ("wrong length", BELOW_ROOT, ["bound", [[], [None]], [EVIDENT]]),
    ("base is zero", BELOW_ROOT, ["bound", [[[written(0 * x), "1"]], [None, None]], [EVIDENT]]),
    ("coefficient is negative", plain(-x), ["bound", [[[written(-ONE), "1"]], [None]], [EVIDENT]]),
    # 2 − √x, with the bound from the wrong side, which is 2/(1 + x)
    (
        "coefficient is negative",
        [Radical(2 * ONE, {}), BELOW_ROOT[1]],
        ["bound", [[], [None, guess(1)]], [EVIDENT] * 2],
    ),
]


@pytest.mark.parametrize(("reason", "radicals", "proof"), FORGED_ON_ORTHANT)
def test_a_forged_move_on_the_orthant(reason, radicals, proof):
    with pytest.raises(Rejected, match=reason):
        orthant.check_nonnegative(radicals, RING, proof, work())


def test_a_symmetry_saves_a_cell():
    orthant.check_nonnegative(plain((x - y) ** 2), RING, ["order", [[0, 1], ["1", "1"]], [EVIDENT]], work())


def value(powers, *point):
    result = 1.0
    for base, exponent in powers.items():
        assert base.polynomial(*point) > 0
        result *= float(base.polynomial(*point)) ** float(exponent)
    return result


@pytest.mark.parametrize("q", [2, 3, 5])
@pytest.mark.parametrize("point", [(1, 2, 1), (7, 1, 1), (1, 30, 1)])
def test_the_bounds_enclose_a_root(q, point):
    exact, near = root(-6 * (x - y) * (x + 3 * y), q), absolute(x**3 + y**3, [], work())
    below, above = (value(orthant._bounded(exact, near, side, RING, work()), *point) for side in (True, False))
    assert below < value(exact, *point) < above
    assert value(exact, *point) ** q == pytest.approx(abs(6 * (point[0] - point[1]) * (point[0] + 3 * point[1])))


def cases(case):
    return [leaf for part in case.split(0) for leaf in cases(part)] if case.choices else [case.system]


X, N = variable(0), variable(1, integer=True)
FALSE_WHERE_UNDEFINED = {
    "a quotient": X * (1 / X) > 0,
    "a negative power": X * X**-1 > 0,
    "a root": (X >= 0) | (X ** Fraction(1, 2) < X ** Fraction(1, 2)),
    "a root of zero": (X < 0) | (X ** Fraction(1, 2) > 0),
    "a gap between reals": (X <= 0) | (X >= 1),
    "a gap between integers": (N <= 0) | (N >= 2),
}


@pytest.mark.parametrize("name", FALSE_WHERE_UNDEFINED)
def test_the_translation_assumes_neither_definedness_nor_too_wide_a_gap(name):
    goal = Goal(steps=(Step("state", FALSE_WHERE_UNDEFINED[name]),))
    assert not all(leaf.contradictory for leaf in cases(Translation(goal, work()).case))


def test_an_earlier_step_is_never_assumed():
    graph = Graph()
    number = graph.real()
    graph.state(number > 0)
    with pytest.raises(Rejected, match="last step alone"):
        check(graph.state(number > 0), {"by": "algebra", "refutation": EVIDENT})


def test_every_case_needs_a_proof():
    goal = build(lambda graph: (lambda a, b: (a > 0) & (b > 0))(*graph.reals(2)))
    for proofs, reason in (([EVIDENT], "wrong length"), ([EVIDENT] * 2, "not evident")):
        with pytest.raises(Rejected, match=reason):
            check(goal, {"by": "algebra", "refutation": ["cases", 0, proofs]})
