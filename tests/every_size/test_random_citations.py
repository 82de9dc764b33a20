"""True lemmas are cited at random values, inside and outside their domains."""

import random
from functools import partial

from verify.instances.evaluate import evaluate
from verify.instances.space import Space
from verify.trace.agreement import probe_weight

CLAIMS, WORK = 40, 300_000
FORALL = "@claim\n@forall(n=Sizes(1), x=lambda n: Vector(Reals(ge=0), n), y=lambda n: Vector(Reals(), n))\n"
LEMMAS = {  # a hypothesis and a statement
    "inner": ("n >= 1", "({x}) @ (({y}) * ({y})) >= 0"),
    "shrinks": ("({y}) <= 1", "({x}) @ ({y}) <= sum({x})"),
    "first": ("({y})[0] >= 0", "({y})[0] + sum({x}) >= ({x})[0]"),
}
VALUES = ["x", "x", "y", "-x", "x * x", "x + 1", "y * y", "x[::-1]", "x - 1"]
PLACES = ["{}", "{}", "if y[0] > 0:\n        {}", "for i in range(n - 1):\n        {}"]


def lemmas():
    for name, (hypothesis, statement) in LEMMAS.items():
        body = f"    assume({hypothesis})\n    return {statement}\n".format(x="x", y="y")
        yield f"{FORALL}def {name}(n, x, y):\n{body}"


def citing(source, number):
    """It states what the lemma gives, or nearly that, and may forget the hypothesis."""
    name, x, y = source.choice(list(LEMMAS)), source.choice(VALUES), source.choice(VALUES)
    hypothesis, statement = (text.format(x=x, y=y) for text in LEMMAS[name])
    lines = [f"assume({hypothesis})"] * (source.random() < 0.7)
    lines.append(source.choice(PLACES).format(f"use({name}, x={x}, y={y})"))
    lines.append(f"return {statement.replace('= ', ' ') if source.random() < 0.2 else statement}")
    return f"{FORALL}def c{number}(n, x, y):\n" + "".join(f"    {line}\n" for line in lines)


def test_no_run_contradicts_a_proof_by_citation(load_claims, theorems_of):
    source = random.Random(1)
    module = load_claims("".join([*lemmas(), *(citing(source, number) for number in range(CLAIMS))]))
    proved = {name: theorem for name, theorem in theorems_of(module, WORK).items() if theorem}
    assert 3 <= sum(bool(theorem.cites) for theorem in proved.values()) < len(proved) < CLAIMS
    for claim in (getattr(module, name) for name in proved):
        for space in (Space(claim, {"n": n}) for n in (1, 2, 3)):
            for bits in (0, 1, 2, 3) * 6:
                weights = [probe_weight(knob, bits, source) for knob in space.knobs]
                assert evaluate(claim, partial(space.build, weights)).outcome in ("holds", "skipped"), claim
