"""True claims are proved for every size, and false ones are not."""

import random
from functools import partial
from pathlib import Path

import pytest

import verify
from verify.instances.cases import cases
from verify.instances.evaluate import evaluate
from verify.instances.space import Space
from verify.kernel.theorem import check
from verify.provers.every_size.attempts import library_proof, prove
from verify.provers.every_size.library import LIBRARY
from verify.trace.agreement import probe_weight
from verify.trace.every_size.goals import run_symbolically

CLAIMS = Path(__file__).parent / "claims"


@pytest.mark.parametrize("name", LIBRARY)
def test_the_library_is_proved_and_needs_no_solver(name):
    assert check(LIBRARY[name].goal, library_proof(name)).trusts == {"certificate"}


def test_textbook_facts_are_proved(theorems_of):
    theorems = theorems_of(verify.load(CLAIMS / "textbook.py"), 5_000_000)
    assert [name for name, theorem in theorems.items() if not theorem] == []
    assert theorems["cauchy_schwarz"].trusts == {"certificate"}
    assert theorems["convergence"].cites == {theorems["closed_form"].goal}


def test_classical_inequalities_are_proved(theorems_of):
    theorems = theorems_of(verify.load(CLAIMS / "classical.py"), 5_000_000)
    assert [name for name, theorem in theorems.items() if not theorem] == []


def test_none_of_them_is_proved_with_a_gap(theorems_of, tmp_path):
    text = (CLAIMS / "classical.py").read_text(encoding="utf-8")
    (tmp_path / "gaps.py").write_text(text.replace("gap=0", "gap=0.001"), encoding="utf-8")
    assert not any(theorems_of(verify.load(tmp_path / "gaps.py"), 600_000).values())


def test_false_claims_are_not(theorems_of):
    theorems = theorems_of(verify.load(CLAIMS / "false.py"), 600_000)
    assert [name for name, theorem in theorems.items() if theorem] == ["true_lemma"]


def test_the_proof_and_its_work_do_not_depend_on_what_came_before():
    module = verify.load(CLAIMS / "textbook.py")
    first, _, again = (prove(run_symbolically(c).outline, 5_000_000) for c in (module.titu, module.heron, module.titu))
    assert first.proof and (first.proof, first.spent) == (again.proof, again.spent)


TERMS = ["x[i]", "y[i]", "x[i] * y[i]", "y[i] ** 2", "abs(y[i])", "1", "i", "x[n - 1 - i]", "x[0]", "y[i] / x[i]"]
FOLDS = ["sum({} for i in range(n))"] * 3 + ["sum({} for i in range(n) if y[i] > 0)", "max({} for i in range(n))"]
FOLDS += ["math.prod({} for i in range(n))", "sum({} for i in range(1, n))"]
STEPS = ["v / 2", "v + 1", "v * v", "1 - v", "(v + 1) / 2", "v / (1 + v)", "1 / v"]
VECTORS = "n=Sizes(1), x=lambda n: Vector(Reals(ge=0), n), y=lambda n: Vector(Reals(), n)"


def random_claim(source, number):
    """Its body may cite the claim before it of the same kind."""
    pick, relation = source.choice, source.choice(["<=", "<=", ">=", ">=", "<", "=="])

    def side():
        return pick(["0", "n", *[pick(FOLDS).format(pick(TERMS)) for _ in range(4)]])

    if number % 3 == 2:
        domains = f"X=Orbit(lambda v: {pick(STEPS)}, Reals(ge=0, le=1)), t=Integers(0)"
        bound = pick(["X[0]", "X[t + 1]", "1", "0", "0.5**t", "X[0] * 0.5**t"])
        return f"@claim\n@forall({domains})\ndef c{number}(X, t):\n    return X[t] {relation} {bound}\n"
    lines = [f"use(c{number - 3}, y={pick(['x', '-y', 'y'])})"] if number >= 3 and source.random() < 0.4 else []
    loop = ["for i in range(n):", f"    yield {pick(TERMS)} {relation} {side()}"]
    if source.random() < 0.5:
        loop.insert(pick([1, 2]), f"    assume({pick(TERMS)} >= {pick(TERMS)})")
    lines += loop if number % 3 else [f"yield {side()} {relation} {side()}"]
    return f"@claim\n@forall({VECTORS})\ndef c{number}(n, x, y):\n" + "".join(f"    {line}\n" for line in lines)


def test_no_run_contradicts_the_proof_of_a_random_claim(load_claims, theorems_of):
    source = random.Random(1)
    module = load_claims("".join(random_claim(source, number) for number in range(90)))
    proved = [getattr(module, name) for name, theorem in theorems_of(module, 300_000).items() if theorem]
    assert 10 <= len(proved) <= 60
    for claim in proved:
        for case, _ in cases(claim, {})[:4]:
            space = Space(claim, case)
            for bits in (0, 1, 2, 3) * 8:
                weights = [probe_weight(knob, bits, source) for knob in space.knobs]
                assert evaluate(claim, partial(space.build, weights)).outcome in ("holds", "skipped", "tie"), claim
