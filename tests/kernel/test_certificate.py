"""The checker accepts proofs written out in full, and rejects each way of cheating that we know."""

import copy
import json
import random
from fractions import Fraction

import pytest

from verify.kernel.proofs import Rejected
from verify.kernel.sign_sets import NEGATIVE, NONNEGATIVE, NONPOSITIVE, POSITIVE, ZERO

from ..provers.graphs import EVERYTHING, Graph, build, check_certificate, dot, find_certificate, near_misses


def proof(*refutations):
    return {"by": "signs", "homogeneous": 1, "steps": [[[], moves] for moves in refutations]}


def square(graph, strict=False, middle=2):
    x, y = graph.reals(2)
    left, right = x * x + y * y, middle * x * y
    return left > right if strict else left >= right


# Factors 0 to 3 are x, y, x^2 + y^2 and x^2 - 2xy + y^2. The first move makes 4 the difference y - x.
SQUARE = proof([["define", [[1, 1], [-1, 0]]], ["combine", [[-1, 3], [1, 4, 4]]]])


def test_a_proof_written_by_hand():
    check_certificate(build(square), SQUARE)


def test_a_weak_proof_does_not_give_the_strict_claim():
    with pytest.raises(Rejected, match="not strict"):
        check_certificate(build(square, True), SQUARE)


def test_a_proof_of_another_claim():
    with pytest.raises(Rejected, match="remainder"):
        check_certificate(build(square, False, 3), SQUARE)


@pytest.mark.parametrize(
    "moves, reason",
    [
        ([], "left open"),
        ([["combine", []]], "not strict"),
        ([["combine", [[0, 3]]]], "not strict"),
        ([["combine", [[-1, 3], [1, 3]]]], "term may be negative"),
        ([["combine", [[-1, 3]]]], "remainder"),
        ([["combine", [[-1]]]], "term may be negative"),
        ([["combine", [[1]]]], "remainder"),
        ([["suppose", 3, NEGATIVE, []]], "left open"),
        ([["suppose", 3, POSITIVE, []]], "left open"),
        ([["rewrite", 3, 3, 0]], "needs an equation"),
        ([["cases", 0, []]], "index"),
    ],
)
def test_moves_that_do_not_follow(moves, reason):
    with pytest.raises(Rejected, match=reason):
        check_certificate(build(square, False, 3), proof(moves))


@pytest.mark.parametrize(
    "certificate",
    [
        None,
        [],
        "proof",
        {},
        {**SQUARE, "more": 1},
        {**SQUARE, "homogeneous": True},
        {**SQUARE, "homogeneous": 2},
        {**SQUARE, "steps": {}},
        {**SQUARE, "steps": []},
        {**SQUARE, "steps": SQUARE["steps"] * 2},
        {**SQUARE, "steps": [[[]]]},
        proof([["trust me"]]),
        proof([[]]),
        proof([7]),
        proof([["combine", [[]]]]),
        proof([["define", [[1, 1], [-1, 0]]], ["combine", [[-1.0, 3], [1, 4, 4]]]]),
        proof([["define", [[1, 1], [-1, 0]]], ["combine", [["-1", 3], [1, 4, 4]]]]),
        proof([["define", [[1, 1], [-1, 0]]], ["combine", [[-1, 3], [True, 4, 4]]]]),
        proof([["define", [[1, 1], [-1, 0]]], ["combine", [[-1, 3.0], [1, 4, 4]]]]),
        proof([["define", [[1, 1], [-1, 0]]], ["combine", [[-1, 3], [1, -1, -1]]]]),
        proof([["define", [[1, 1], [-1, 0]]], ["combine", [[-1, 3], [1, 5, 5]]]]),
        proof([["define", [[1, 1], [-1, 0]]], ["combine", [[-(2**9000), 3], [2**9000, 4, 4]]]]),
        proof([["suppose", 3, 8, []]]),
    ],
    ids=lambda _: "",
)
def test_malformed_certificates(certificate):
    with pytest.raises(Rejected):
        check_certificate(build(square), certificate)


def test_deep_nesting_and_runaway_growth_are_rejected():
    nested = []
    for _ in range(5000):
        nested = [["suppose", 0, POSITIVE, nested]]
    with pytest.raises(Rejected, match="nested"):
        check_certificate(build(square), proof(nested))
    squarings = [["define", [[1, factor, factor], [1, 0], [1]]] for factor in range(3, 40)]
    with pytest.raises(Rejected, match="too"):
        check_certificate(build(square), proof(squarings), max_work=300_000)


def test_an_exponent_never_spills_into_the_next_atom():
    # With a byte for each exponent, x^256 would be stored as y.
    graph = Graph()
    x, y = graph.reals(2, gt=0)
    high = (x**64 + 1) ** 4
    trace = graph.state(high == y + 4 * (x**64) ** 3 + 6 * (x**64) ** 2 + 4 * x**64 + 1)
    with pytest.raises(Rejected, match="degree"):
        check_certificate(trace, proof([]))


def cancelling(graph, guarded):
    x, y = graph.reals(2)
    if guarded:
        graph.assume(x != y)
    graph.assume((x - y) / (x - y) > 0)
    return x > y


@pytest.mark.parametrize("guarded", [False, True])
def test_a_denominator_does_not_justify_its_own_sign(guarded):
    trace = build(cancelling, guarded)
    assert find_certificate(trace, 10**6)[0] is None
    tries = [[], *([["combine", [[c, 2, *more]]]] for c in (1, -1) for more in ([], [2]))]
    for first in tries:
        for second in tries:
            with pytest.raises(Rejected):
                check_certificate(trace, proof(first, second))


def test_a_root_does_not_justify_its_own_domain():
    graph = Graph()
    trace = graph.state(graph.real() ** Fraction(1, 2) >= 0)
    with pytest.raises(Rejected, match="left open"):
        check_certificate(trace, proof([], []))


@pytest.mark.parametrize("early", [True, False])
def test_a_hypothesis_guards_only_what_follows(early):
    graph = Graph()
    x = graph.real()
    if early:
        graph.assume(x > 0)
    graph.state(x > 0)
    graph.assume(x > 0)
    if early:
        check_certificate(graph.trace, proof([]))
    else:
        with pytest.raises(Rejected):
            check_certificate(graph.trace, proof([]))


def test_the_failure_of_one_step_is_not_kept_for_the_next():
    graph = Graph()
    x = graph.real(gt=0)
    graph.state(x > 0)
    with pytest.raises(Rejected):
        check_certificate(graph.state(x > 1), proof([], []))


def test_every_case_needs_its_refutation():
    graph = Graph()
    x = graph.real()
    graph.assume((x > 0) | (x < 0))
    trace = graph.state(x > 0)
    for refutations in [[]], [[], []]:
        with pytest.raises(Rejected):
            check_certificate(trace, proof([["cases", 0, refutations]]))


def test_no_rewrite_through_a_coefficient_that_may_vanish():
    graph = Graph()
    x, y, z = graph.reals(3)
    graph.assume(x * y == z)
    trace = graph.state(x != 0)
    with pytest.raises(Rejected, match="cannot be solved"):
        check_certificate(trace, proof([["rewrite", 0, 3, 1]]))


@pytest.mark.parametrize("closed, used, holds", [(True, 3, True), (True, 2, False), (False, 2, True)])
def test_strictness_on_a_simplex_needs_every_vertex(closed, used, holds):
    graph = Graph()
    trace = graph.state(dot(graph.simplex(3, closed), graph.reals(used, gt=0)) > 0)
    if holds:
        check_certificate(trace, proof([]))
    else:
        with pytest.raises(Rejected):
            check_certificate(trace, proof([]))


def altered(data, source):
    """A copy with one number changed, or one item dropped or repeated."""
    data = copy.deepcopy(data)
    lists, pending = [], [data["steps"]]
    while pending:
        lists.append(items := pending.pop())
        pending += [item for item in items if isinstance(item, list) and item]
    items = source.choice(lists)
    position = source.randrange(len(items))
    if isinstance(items[position], int):
        number = items[position]
        items[position] = source.choice([-number, number + 1, number - 1, 0, ZERO, NONNEGATIVE, NONPOSITIVE])
    else:
        items[position : position + 1] = source.choice([[], [items[position]] * 2])
    return data


def test_no_alteration_of_a_real_proof_proves_a_false_claim():
    source, proofs = random.Random(5), 0
    while proofs < 15:
        nearby, *false = near_misses(source, EVERYTHING)
        certificate, _ = find_certificate(nearby, 100_000)
        if certificate and certificate["steps"][-1][1]:
            proofs += 1
            check_certificate(nearby, json.loads(json.dumps(certificate)))
            for forged in [certificate, *(altered(certificate, source) for _ in range(25))]:
                for trace in false:
                    with pytest.raises(Rejected):
                        check_certificate(trace, forged)
