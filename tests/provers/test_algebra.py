"""What the algebra prover proves, and the false neighbours of those claims, which it must not."""

import random
from fractions import Fraction
from pathlib import Path

import pytest

import verify
from tests.provers.graphs import EVERYTHING, TIGHT, build, fails_on_grid, near_misses, tight
from verify.kernel.proofs import packed, unpacked
from verify.kernel.theorem import check
from verify.provers import algebra
from verify.provers.leaves import prove_leaf
from verify.provers.simple_points import simple_point
from verify.terms.goal import Goal, Step
from verify.terms.term import make
from verify.trace.tracer import trace_claim

HALF, WORK = Fraction(1, 2), 1_000_000
BENCHMARK = Path(__file__).parents[2] / "benchmarks" / "inequalities" / "algebra.py"
TIGHT_IN_THE_BENCHMARK = """schur_4 schur_half vasc motzkin iran_1996 imo_1983 imo_2005 usamo_1980 usamo_2001
canada_1999 china_2005 gradient_rate apmo_1998 apmo_2007 korea_1998 cirtoaje_roots carlson hellinger""".split()  # noqa: SIM905


def proves(goal, work=WORK):
    proof = algebra.attempt(goal, work).proof
    return proof is not None and check(goal, unpacked(packed(proof))).trusts == {"certificate"}


def tightened(goal):
    """Its last statement a <= b, as a + (a² + 1)/1000 <= b."""
    small, large = goal.steps[-1].condition.arguments
    statement = make("le", small + (small * small + 1) / 1000, large)
    return Goal(goal.variables, goal.domain, (*goal.steps[:-1], Step("state", statement)))


@pytest.fixture(scope="module")
def benchmark():
    return verify.load(BENCHMARK)


@pytest.mark.parametrize("name", TIGHT_IN_THE_BENCHMARK)
def test_an_inequality_from_the_literature_is_proved_and_its_false_neighbour_is_not(benchmark, name):
    goal = trace_claim(getattr(benchmark, name), {})
    assert proves(goal)
    assert not proves(tightened(goal), WORK // 5)


def shapiro(graph, slip):
    a, b, c, d = graph.reals(4, gt=0)
    return a / (b + c) + b / (c + d) + c / (d + a) + d / (a + b) >= 2 + slip


def descent(graph, slip):
    x, g, h, L = *graph.reals(3), graph.real(gt=0)
    graph.assume(g * x >= g**2 / L)
    graph.assume((h > 0) & (h <= (2 + slip) / L))
    return (x - h * g) ** 2 <= x**2


def strong_descent(graph, slip):
    x, g, m, L = *graph.reals(2), *graph.reals(2, gt=0)
    graph.assume((m <= L) & (g * x >= m * L / (m + L) * x**2 + g**2 / (m + L)))
    return (x - 2 / (m + L) * g) ** 2 <= (1 - slip) * ((L - m) / (L + m)) ** 2 * x**2


def young(graph, slip):
    x, y, e = *graph.reals(2), graph.real(gt=0)
    return (x + y) ** 2 <= (1 + e) * x**2 + (1 - slip + 1 / e) * y**2


def steps_of_a_root(graph, slip):
    n = graph.real(ge=1, integer=True)
    return 1 / n**HALF <= (2 - slip) * (n**HALF - (n - 1) ** HALF)


def strict_quadratic(graph, slip):
    x = graph.real()
    return x**2 - 6 * x + 10 > 1 - Fraction(1, 10**6) + slip


def strict_roots(graph, slip):
    x, y = graph.reals(2, gt=0)
    return (1 + slip) * (x + y) ** HALF < x**HALF + y**HALF


def nested_roots(graph, slip):
    x = graph.real(ge=2)
    return (2 + x**HALF) ** HALF <= x - (slip * 1000)


def clipping(graph, slip):
    x, y = graph.reals(2)
    a, b = (graph.apply("min", graph.apply("max", z, 0), 1) for z in (x, y))
    return (a - b) ** 2 <= (1 - slip) * (a - b) * (x - y)


def huber(graph, slip):
    x = graph.real()
    return graph.apply("where", abs(x) <= 1, x**2 / 2, abs(x) - HALF + slip) <= x**2 / 2


def either(graph, slip):
    x, y = graph.reals(2)
    graph.assume((x * y >= 1) | (x**2 >= 2))
    return x**2 + y**2 >= 2 + slip


def opaque(graph, slip):
    x = graph.real(ge=0)
    return graph.apply("exp", x) ** 2 >= 4 * x + slip * 2000


def identity(graph, slip):
    x = graph.real(gt=0)
    return 1 / ((x + 1) ** HALF + x**HALF) == (x + 1) ** HALF - x**HALF + slip


def definedness(graph, slip):
    x, y = graph.reals(2)
    return 1 / (x**2 - x * y + y**2 + (0 if slip else 1)) > 0


def simplices(graph, slip):
    (p, q), (r, s) = graph.simplex(2), graph.simplex(2)
    return (4 + slip) * (p - r) ** 2 <= (p - r) ** 2 / r + (q - s) ** 2 / s


STEPS = [shapiro, descent, strong_descent, young, steps_of_a_root, strict_quadratic, strict_roots, nested_roots]
STEPS += [clipping, huber, either, opaque, identity, definedness, simplices]


@pytest.mark.parametrize("claim", STEPS)
def test_a_step_is_proved_and_its_false_neighbour_is_not(claim):
    assert proves(build(claim, Fraction(0)))
    assert not proves(build(claim, Fraction(1, 1000)), WORK // 5)


@pytest.mark.parametrize("operation", TIGHT)
def test_no_operation_makes_a_tight_inequality_strict(operation):
    assert not proves(tight(operation, strict=True), WORK // 20)


def test_no_random_claim_that_fails_at_a_point_is_proved():
    source, proved = random.Random(0), 0
    for _ in range(40):
        for goal in near_misses(source, EVERYTHING):
            if proves(goal, WORK // 30):
                proved += 1
                assert not fails_on_grid(goal)
    assert proved >= 10


def test_a_large_goal_is_declined_at_no_cost():
    attempt = algebra.attempt(build(lambda graph: sum(x**2 for x in graph.reals(11)) >= 0), WORK)
    assert (attempt.proof, attempt.spent, attempt.stopped) == (None, 0, "the goal has over 10 variables")


def test_the_work_and_the_proof_do_not_depend_on_what_ran_before():
    first, second = (algebra.attempt(build(descent, 0), WORK) for _ in range(2))
    assert first == second


def test_an_unproved_claim_says_what_stopped_each_prover(tmp_path):
    source = "@claim\n@forall(n=Integers(0))\ndef squares(n):\n    return n**300 % 4 != 2\n"
    (tmp_path / "hard.py").write_text("from verify import Integers, claim, forall\n" + source)
    (result,) = verify.check(tmp_path / "hard.py", engines=["prove"], effort="quick", jobs=1, cache=False).claims
    assert list(result.stopped)[:2] == ["signs", "algebra"]
    assert all(result.stopped.values())


def test_a_rational_point_is_found_on_a_sphere_that_has_one():
    def on_sphere(graph, square):
        graph.assume(sum(x**2 for x in graph.reals(3, gt=0)) == square)
        return True

    assert sorted(simple_point(build(on_sphere, 1), WORK).point) == [Fraction(k, 3) for k in (1, 2, 2)]
    assert simple_point(build(on_sphere, 7), WORK // 50).point is None


def test_a_leaf_is_proved_by_whichever_method_can():
    long_sum = build(lambda graph: sum(graph.reals(30, gt=0)) > 0)
    for goal, rule in ((long_sum, "signs"), (build(strict_quadratic, 0), "algebra")):
        proof = prove_leaf(goal, WORK).proof
        assert proof["proofs"][-1]["by"] == rule
        check(goal, proof)
