"""Each side condition of the rules for every size is forged, and what they take for granted is tested on numbers."""

import random
from contextlib import nullcontext, suppress
from fractions import Fraction

import pytest

from verify.kernel.every_size.leaves import propagated
from verify.kernel.every_size.meanings import meaning
from verify.kernel.every_size.normal import Normal
from verify.kernel.proofs import Rejected, Work
from verify.kernel.theorem import by_enumeration, check
from verify.numbers.state import Tie, Undefined, state
from verify.numbers.values import Q
from verify.terms.binders import array, bind, entry
from verify.terms.goal import Goal, Step, encode_goal
from verify.terms.term import ENDLESS, FALSE, Term, constant, encode, equal, make, variable
from verify.terms.typeset import typeset
from verify.trace.interpret import Interpreter

n, m, i, j = (variable(number, integer=True) for number in range(4))
r, s, X, Y = variable(4), variable(5), array(6), array(7)
HALF, ZERO = constant(Fraction(1, 2)), constant(0)
SQUARE = Goal(domain=(n >= 0,), steps=(Step("state", n * n >= n),))  # of integers only
ROOT = Goal(domain=(r >= 1,), steps=(Step("assume", s >= r), Step("state", s >= 1)))
EACH = bind("every", n, i, entry(X, i) > 0)


def goal(stated, *domain):
    return Goal(domain=domain, steps=(Step("state", stated),))


def checked(goal, lemmas=(SQUARE, ROOT), theorems=(SQUARE, ROOT), **proof):
    """The proof is written with terms in place of their positions."""
    terms = {}

    def stored(part):
        if isinstance(part, Term):
            return terms.setdefault(part, len(terms))
        return [stored(item) for item in part] if isinstance(part, list) else part

    proof = {key: stored(value) for key, value in proof.items()}
    proof |= {"terms": encode(terms), "lemmas": [[encode_goal(lemma), {"by": "lemma"}] for lemma in lemmas]}
    return check(goal, proof, [by_enumeration(theorem.digest, True, 0) for theorem in theorems])


def by_facts(goal, *moves, **options):
    return checked(goal, by="facts", steps=[list(moves)], **options)


def plainly(condition, *facts):
    return ["have", condition, [["leaf", [*facts, ~condition], [], None]]]


def test_honest_moves_are_accepted():
    at_zero = (n <= 0) | (entry(X, 0) > 0)
    by_facts(goal(entry(X, 0) > 0, n >= 1, EACH), ["instance", EACH, ZERO], plainly(entry(X, 0) > 0, at_zero, n >= 1))
    assert by_facts(goal(m * m >= m, m >= 0), ["cite", 0, [[n, [], m]], [], [], 1]).cites >= {SQUARE.digest}
    by_facts(goal((r < 1) | (s < r) | (s >= 1)), ["cite", 1, [], [], [0, 1], 2])
    by_facts(
        goal(~equal(i, j) | equal(entry(X, i), entry(X, j))), ["congruence", entry(X, n), [[n, [], i]], [[n, [], j]]]
    )


NEGATIVE_COUNT = make("sum", HALF, entry(X, make("bound", value=0)))
FORGERIES = {
    "no move": ("not been shown", goal(r > 0)),
    "have with no refutation": ("not been shown", goal(r > 0), ["have", r > 0, []]),
    "a supposition leaks": ("not been shown", goal(r <= 0, r > -1), plainly(r > -2, r > -1)),
    "leaf on an unknown fact": ("not been shown", goal(r > 0), plainly(r > 0, r > 1)),
    "leaf with no clash": ("names no rule", goal(r > 0, r >= 0), plainly(r > 0, r >= 0)),
    "a real is rounded": ("names no rule", goal(r >= 1, r > 0), plainly(r >= 1, r > 0)),
    "x / x": ("not been shown", goal(equal(r / r, 1))),
    "an undefined quotient is opened": (
        "does not confirm",
        goal(equal(r / r, 1)),
        ["have", equal(r / r, 1), [["leaf", [~equal(r / r, 1)], [1 / r], {"by": "solver", "work": 10**5}]]],
    ),
    "instance of an unknown fact": ("not been shown", goal(r > 0), ["instance", EACH, ZERO]),
    "instance out of range": ("not been shown", goal(entry(X, n) > 0, EACH), ["instance", EACH, n]),
    "instance at a fraction": ("not an integer", goal(r > 0, EACH), ["instance", EACH, HALF]),
    "instance of a denial": ("not been shown", goal(entry(X, 0) <= 0, n >= 1, ~EACH), ["instance", ~EACH, ZERO]),
    "exception of an unknown fact": ("not been shown", goal(n >= 1), ["exception", ~EACH]),
    "exception of what holds": ("not been shown", goal(FALSE, EACH), ["exception", EACH]),
    "a loose index": ("no binder", goal(r > 0, EACH), ["instance", EACH, make("bound", value=0)]),
    "an unknown meaning": ("no meaning", goal(r > 0), ["meaning", "anything", [r]]),
    "a fractional count": ("not an integer", goal(r > 0), ["meaning", "definition", [NEGATIVE_COUNT]]),
    "a fractional letter": ("not an integer", goal(r > 0), ["meaning", "longer word", [m, n, i, HALF]]),
    "congruence of two variables": ("same numbers", goal(r > 0), ["congruence", r, [[r, [], ZERO]], [[s, [], ZERO]]]),
    "congruence of arrays": ("same numbers", goal(r > 0), ["congruence", entry(X, n), [[X, [i], i]], [[X, [j], i]]]),
    "a hypothesis is skipped": ("not been shown", goal(s >= 1, r >= 1), ["cite", 1, [], [], [], 2]),
    "a domain is skipped": ("not been shown", goal(s >= 1, s >= r), ["cite", 1, [], [], [], 2]),
    "a premise is dropped": ("not been shown", goal(s >= 1), ["cite", 1, [], [], [0, 1], 2]),
    "a hypothesis is concluded": ("does not state", goal(s >= r, r >= 1), ["cite", 1, [], [], [], 1]),
    "a real for an integer": ("only an integer", goal(r * r >= r, r >= 0), ["cite", 0, [[n, [], r]], [], [], 1]),
    "a term is replaced": ("only a variable", goal(r > 0, n >= 0), ["cite", 0, [[n * n, [], ZERO]], [], [], 1]),
    "a condition for a number": ("only a number", goal(r > 0), ["cite", 1, [[r, [], s > 0]], [], [0, 1], 2]),
    "a scope over a real": ("no integer", goal(r > 0), ["cite", 1, [], [[n, r]], [0, 1], 2]),
    "a fact about one index for all": (
        "not been shown",
        goal(r > 0, i >= 5),
        ["cite", 0, [[n, [], i - 5]], [[m, i]], [], 1],
    ),
    "an array with no indices": ("only a variable", goal(r > 0), ["cite", 1, [[X, [], r]], [], [0, 1], 2]),
    "a number with indices": ("only a variable", goal(r > 0), ["cite", 1, [[r, [i], s]], [], [0, 1], 2]),
    "an array at a real": ("only a variable", goal(r > 0), ["cite", 1, [[X, [r], r]], [], [0, 1], 2]),
    "an array at a term": ("only a variable", goal(r > 0), ["cite", 1, [[X, [i + 1], r]], [], [0, 1], 2]),
    "an array for a number": ("only a number", goal(r > 0), ["cite", 1, [[r, [], X]], [], [0, 1], 2]),
    "no end for a number": ("only a number", goal(r > 0), ["cite", 1, [[r, [], ENDLESS]], [], [0, 1], 2]),
    "a count with no index": ("a scope is", goal(r > 0), ["cite", 1, [], [[n, None]], [0, 1], 2]),
    "a condition with an index": ("a scope is", goal(r > 0), ["cite", 1, [], [[r > 0, i]], [0, 1], 2]),
    "a scope is dropped": ("not been shown", goal(s >= 1), ["cite", 1, [], [[(r >= 1) & (s >= r), None]], [0, 1], 2]),
    "a statement past the last": ("in range", goal(r > 0), ["cite", 1, [], [], [0, 1], 3]),
    "a meaning of a condition": ("not a number", goal(r > 0), ["meaning", "definition", [r > 0]]),
    "a meaning with too few terms": ("no meaning", goal(r > 0), ["meaning", "log of a product", [r]]),
    "a number is supposed": ("not a condition", goal(r > 0), ["leaf", [r], [], None]),
    "an unknown move": ("not one of the seven", goal(r > 0), ["assume", r > 0]),
    "an induction hypothesis without one": ("not an integer in range", goal(r > 0), ["cite", "before", [], [], [], 0]),
}


@pytest.mark.parametrize("name", FORGERIES)
def test_a_forged_move_is_rejected(name):
    reason, *proof = FORGERIES[name]
    with pytest.raises(Rejected, match=reason):
        by_facts(*proof)


@pytest.mark.parametrize("name", ["log of a product", "log of a quotient"])
@pytest.mark.parametrize("signs", [(r > 0, s > 0), (r > 0, s >= 0), (r >= 0, s > 0), (r < 0, s < 0)], ids=range(4))
def test_a_log_is_split_only_between_positive_numbers(name, signs):
    whole, sign = (r * s, 1) if name == "log of a product" else (r / s, -1)
    law = equal(make("log", whole), make("log", r) + sign * make("log", s))
    moves = ["meaning", name, [r, s]], plainly(law, (r <= 0) | (s <= 0) | law, *signs)
    with nullcontext() if signs == (r > 0, s > 0) else pytest.raises(Rejected, match="names no rule"):
        by_facts(goal(law, *signs), *moves)


def test_a_step_cannot_go_without_its_proof():
    with pytest.raises(Rejected):
        checked(goal(r > 0), by="facts", steps=[])


def test_a_lemma_must_be_a_theorem():
    with pytest.raises(Rejected, match="has not been proved"):
        by_facts(goal(m * m >= m, m >= 0), ["cite", 0, [[n, [], m]], [], [], 1], theorems=[ROOT])


def by_induction(goal, *step, on=n, least=0):
    return checked(goal, by="induction", on=on, base=[[]], step=[list(step)], **{"from": least})


def test_induction_and_its_side_conditions():
    gauss = equal(2 * bind("sum", n, i, i + 1), n * (n + 1))
    before = ["cite", "before", [], [], [], 1]
    by_induction(goal(gauss, n >= 0), before)
    forgeries = [
        (
            "not been shown",
            lambda: by_induction(goal(equal(2 * bind("sum", n, i, i + 1), n * n + n + 2), n >= 0), before),
        ),
        ("not been shown", lambda: by_induction(goal(n <= 0, n >= 0), before)),
        ("does not start", lambda: by_induction(goal(n >= 1, n >= 0), least=1)),
        ("does not start", lambda: by_induction(goal(n >= 0))),
        ("from an integer", lambda: by_induction(goal(n >= 0, n >= 0), least=-0.5)),
        ("integer variable", lambda: by_induction(goal(n + m >= 0, n + m >= 0), on=n + m)),
        ("integer variable", lambda: by_induction(goal(r >= 0, r >= 0), on=r)),
        (
            "one value before",
            lambda: by_induction(goal(n <= 0, n >= 0), ["cite", "before", [[n, [], n + 1]], [], [], 1]),
        ),
        ("one value before", lambda: by_induction(goal(n <= 0, n >= 0), ["cite", "before", [], [[n + 2, n]], [], 1])),
    ]
    for reason, forgery in forgeries:
        with pytest.raises(Rejected, match=reason):
            forgery()


class Table:
    """An array with an entry at every integer."""

    def __init__(self, seed):
        self.seed = seed

    def __getitem__(self, index):
        return Q(random.Random(self.seed + index).randint(-3, 3), 2)


class Total(Interpreter):
    """What the kernel means by a term: where an operation is undefined, it is 0."""

    def _operate(self, term, operands):
        try:
            return super()._operate(term, operands)
        except Undefined:
            state.signal = None
            return Q(0)

    def _entry(self, array, index):
        return array[index]


def random_point(source):
    integers = {v: source.randint(-2, 3) for v in (n, m, i, j)}
    reals = {v: Q(source.randint(-2, 4), 2) for v in (r, s)}
    return integers | reals | {X: Table(source.randrange(999)), Y: Table(source.randrange(999))}


def random_integer(source):
    return source.choice([n, m, i, j, n + 1, n + 2, n - 1, n + m + 1, i - j, 2 * n + 1, ZERO, constant(2)])


def random_number(source, depth):
    if not depth:
        return source.choice([r, s, HALF, random_integer(source), entry(source.choice([X, Y]), random_integer(source))])
    a, b = random_number(source, depth - 1), random_number(source, source.randrange(depth))
    binder = bind(
        source.choice(["sum", "sum", "product", "greatest"]), random_integer(source), source.choice([i, j]), a
    )
    chosen = make("where", random_condition(source, depth - 1), a, b)
    extreme = make(source.choice(["min", "max"]), a, b)
    return source.choice(
        [a + b, a - b, a * b, a / b, abs(a), b ** random_integer(source), binder, binder, chosen, extreme]
    )


def random_condition(source, depth):
    a, b = random_number(source, depth), random_number(source, 0)
    plain = source.choice([a < b, a <= b, equal(a, b), random_integer(source) * 2 < random_integer(source) + HALF])
    other = random_integer(source) < source.choice([0, 1, r])
    return source.choice(
        [plain, ~plain, plain | other, ~(plain & other), bind("every", random_integer(source), i, plain)]
    )


def test_the_normal_form_keeps_the_value():
    source = random.Random(0)
    for _ in range(400):
        term, condition, point = random_number(source, 3), random_condition(source, 2), random_point(source)
        normal, value = Normal(Work(10**8), rising=(n, point[n] - source.randrange(2))), Total(point).value
        assert value(normal.number(term)) == value(term)
        assert value(normal.condition(condition)) == value(condition) != value(normal.condition(condition, False))


def test_propagation_loses_no_point():
    source, normal, clashes = random.Random(0), Normal(Work(10**9)), 0
    for _ in range(600):
        facts, value = (
            [normal.condition(random_condition(source, 0)) for _ in range(4)],
            Total(random_point(source)).value,
        )
        left = propagated(normal, facts)
        clashes += left == [FALSE]
        assert all(map(value, left)) == all(map(value, facts))
    assert clashes > 20


def test_every_meaning_is_true():
    source, decided = random.Random(0), 0
    for _ in range(150):
        a, b = random_number(source, 1), random_number(source, 0)
        p, q, u, v, w = (random_integer(source) for _ in range(5))
        atoms = [
            a / b,
            a**p,
            a**HALF,
            b**b,
            make("log", a),
            make("exp", b),
            make("floordiv", a, b),
            make("words", p, q),
        ]
        atoms += [make("letter", p, q, u, v), make("inserted", p, q, u, v, w)]
        atoms += [bind(binder, p, i, a) for binder in ("sum", "product", "greatest")]
        laws = [law for atom in atoms for name in ("definition", "bounds") for law in meaning(name, [atom])]
        laws += [*meaning("tangent of log", [a, b]), *meaning("tangent of exp", [a, b])]
        laws += [*meaning("log of a product", [a, b]), *meaning("log of a quotient", [a, b])]
        laws += meaning("power of a quotient", [a, b, p])
        value = Total(random_point(source)).value
        for law in [*laws, *meaning("longer word", [p, q, u, v])]:
            with suppress(Tie):
                assert value(law), typeset(law, {})
                decided += 1
            state.signal = None
    assert decided > 4000
