"""The power of the papers' suite: a true claim whose source is made false must be caught.

A mutant is an edit to one function in a copy of claims/. The provers are left out, so a catch is a witness.
"""

import ast
import shutil
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest

import verify
from verify.provers.every_size.attempts import prove
from verify.trace.every_size.goals import run_symbolically

FOLDER = Path(__file__).resolve().parents[2] / "claims"
QUICK = {"effort": "quick", "engines": "enumerate,sample,search"}
SMALL = {"n": (1, 2), "L": 2}  # a part of each scope, to save time
FIRST = {"n": (1, 2), "m": (2, 3), "t": 0}
OPPOSITE = {ast.Lt: ast.GtE, ast.LtE: ast.Gt, ast.Gt: ast.LtE, ast.GtE: ast.Lt, ast.Eq: ast.NotEq}
OPPOSITE_LINK = {"<": ">=", ">": "<=", "<=": ">", "==": "!="}


class Mutant(NamedTuple):
    id: str
    old: str
    new: str
    inside: str = ""  # the function or class to edit, if it is not the claim itself


def dropped(id, condition, inside=""):
    return Mutant(id, f"assume({condition}", "assume(True", inside)


SIGNS = [
    Mutant("park.prop_2", "(1 - x.p[u])", "(1 + x.p[u])"),
    Mutant("park.reproduction_raises_mean", "mean + variance", "mean - variance"),
    Mutant("park.lemma_2_identity", "gain - loss", "gain + loss"),
    Mutant("park.prop_1_product_bound", "math.prod(x) - D_delta", "math.prod(x) + D_delta"),
    Mutant("park.least_letter_repaired", "least < a", "least > a + 1"),
    Mutant("bocu.prop_2_1", "related(g, h)", "~related(g, h)"),
    Mutant("bocu.shift_keeps_argmax", "max(f + c)", "max(f - c)"),
    Mutant("park.lemma_1_stationary", "x.p[k] == 1", "x.p[k] == -1"),
    Mutant("park.lemma_4_long_orbits", "following[0, 1:u] <", "following[0, 1:u] >", "middle_letters_contract"),
    Mutant("bocu.product_bound_repaired", "(1 - a) *", "(1 + a) *"),
    Mutant("bocu.theorem_2_2_small_spaces", "1 - a - b", "1 + a - b"),
    Mutant("bocu.sector_selects", "selected == i", "selected == i + 1"),
    Mutant("bocu.sectors_cover", "position < sum(F),", "position <= sum(F),"),
]
CONSTANTS = [
    Mutant("park.prop_1_unbounded", "R / 6 *", "R / 5.9 *"),
    Mutant("park.lemma_4_long_orbits", "(m - 2) * constants.K()", "0"),
    Mutant("park.theorem_2_no_transient", "(1 - c)", "(1 - 1.01 * c)"),
    Mutant("park.sharp_rate", ".max()", ".min()", "sharp_factor"),
    Mutant("park.sharp_lipschitz", "(R - 1)", "(R - 1) * 0.95", "sharp_constant"),
    Mutant("park.sharp_lipschitz", "m // 2", "1", "sharp_constant"),
    Mutant("bocu.theorem_2_2_repaired", "1 - a - b", "1 - 0.99 * a - b"),
    Mutant("bocu.theorem_2_2_repaired", "1 - a - b", "1 - a - 0.99 * b"),
    Mutant("bocu.bernoulli_step", "1 - o * p_m", "1 - 0.999 * o * p_m"),
]
HYPOTHESES = [
    dropped("park.reproduction_converges", "f[:-1] < f[-1]"),
    dropped("park.reproduction_converges", "p[-1] > 0"),
    dropped("park.multinomials_monotonic_repaired", "every_variable_occurs(c)"),
    dropped("park.lemma_2_condition", "x.p[u] * x.g(u, a) > (1 - x.p[u]) * x.G(a, v)"),
    dropped("park.prop_2_remark", "x.p[u] < 1 / 2"),
    dropped("park.lemma_4_negative_term", "x.E[a] > x.D"),
    dropped("park.lemma_4_long_orbits", "time < T", "steps_after"),
    dropped("bocu.gene_pool", "representation(alpha, n, H) > 0", "assume_represented"),
    dropped("park.lemma_2", "t > t_a"),
    Mutant("park.lemma_3_orbit", "Simplex(m)", "Simplex(m, closed=True)", "fully_supported"),
]
# Constants and hypotheses of the results that are stated for every size.
OPEN_ENDED = [
    Mutant("park.prop_1", "R**2", "1", "K_1"),
    Mutant("park.lemma_3", "x.g(u, v)", "x.G(u, v)", "c_v"),
    Mutant("park.lemma_3", "/ x.F", "/ x.F * 1.1", "c_v"),
    Mutant("park.prop_2", "x.g(u, b)", "x.g(u, v)"),
    Mutant("park.theorem_2", "(1 - c)", "(1 - 10 * c)"),
    dropped("park.prop_1", "delta > 0"),
    dropped("park.lemma_4", "t > (m - 2) * K"),
    Mutant("park.lemma_1", "Monotone((m,) * n)", "positive(n, m)", "monotone"),
]
LIMITS = [Mutant("park.theorem_1", "x.p[u] * x.g(u, b)", "x.g(u, b)", "c_best")]
LATER = [Mutant("park.lemma_4_threshold", "t > threshold", "t > threshold / 10")]  # it fails only after some steps
MODELS = [
    Mutant("park.equation_1", "self.p @ self.E", "sum(self.E) / self.m", "Coordinate"),
    Mutant("park.equation_1", "product(self.others)", "product(self.others[::-1])", "Coordinate"),
    Mutant("park.sampled_step", "+= f[point]", "+= 1", "scores"),
    Mutant("park.composite_map", "p[x] * p[y]", "p[x] * p[x]", "T_c"),
    Mutant("park.max_sum_monotonic", "np.all(one < other) |", "np.all(one < other) &", "is_monotonic"),
    Mutant("park.theorem_2_long_orbits", "x.E[:u] / x.E[u]", "x.E[:u] / x.E[b]", "_next_odds"),
    Mutant("bocu.exact_expectation", "e[i - 1] / (alpha - 1)", "e[i - 1]", "_W"),
    Mutant("bocu.exact_expectation", "y[:k] + x[k:]", "y[:k] + y[k:]", "crossings"),
    Mutant("bocu.gene_pool", "normalize(n * f)", "normalize(n * f * f)", "by_individual"),
    Mutant("bocu.crossover_affects_repaired", "- first_fixed(H)", "- 0", "defining_length"),
    Mutant("bocu.theorem_2_1_repaired", "position < self", "position <= self", "Wheel"),
]
# These edits leave the claim true, for the reason given, so a witness against one would be a wrong verdict.
SURVIVORS = {
    Mutant("park.prop_1", "R**2", "R", "K_1"): "The sharp constant is linear in R, and still smaller.",
    dropped("park.prop_1", "delta <= 1 / (2 * m)"): "The sharp bound holds for all p and q.",
    Mutant("park.theorem_2_long_orbits", "(m - 2) * K, T", "0, T"): "theorem_2_no_transient has a larger c.",
    Mutant("park.prop_2_remark", "(1 - start) * c", "c"): "Below 1/2 each p_k <= 1 - p_u, so D < (1 - p_u) F.",
    Mutant("bocu.theorem_2_2_repaired", "1 - a - b", "1 - a - b + a * b"): "This is product_bound_repaired.",
}


@cache
def definitions(paper):
    """Each function and class of a paper by name: its file's name, its source with decorators, and its node."""
    found = {}
    for file in sorted((FOLDER / paper).glob("*.py")):
        lines = file.read_text(encoding="utf-8").splitlines(keepends=True)
        for node in ast.parse("".join(lines)).body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                first = min(part.lineno for part in [node, *node.decorator_list])
                found[node.name] = file.name, "".join(lines[first - 1 : node.end_lineno]), node
    return found


def write(mutant, number, root):
    """Adds the mutant to a copy of its paper under a name of its own, and returns the file."""
    paper, name = mutant.id.split(".")
    # Edits to a claim itself disturb no other claim, so they can share one copy.
    copy = root / (f"{paper}_{number}" if mutant.inside else paper)
    if not copy.exists():
        shutil.copytree(FOLDER / paper, copy)
    file, source, _ = definitions(paper)[name]
    edited_file, before, _ = definitions(paper)[mutant.inside or name]
    assert mutant.old in before, mutant
    after = mutant.new.join(before.rsplit(mutant.old, 1))
    if mutant.inside:
        text = (copy / edited_file).read_text(encoding="utf-8")
        (copy / edited_file).write_text(text.replace(before, after), encoding="utf-8")
    with (copy / file).open("a", encoding="utf-8") as out:
        out.write((source if mutant.inside else after).replace(f"def {name}(", f"def mutant_{number}("))
    return copy / file


def verdicts(mutants, tmp_path, **options):
    files = {write(mutant, number, tmp_path / "claims") for number, mutant in enumerate(mutants)}
    results = verify.check(sorted(files), select="mutant_", jobs=1, **(QUICK | options))
    by_number = {int(result.id.rpartition("_")[2]): result.verdict for result in results.claims}
    return {mutant: by_number[number] for number, mutant in enumerate(mutants)}


def escaped(mutants, tmp_path, **options):
    found = verdicts(mutants, tmp_path, **options)
    return {mutant: verdict for mutant, verdict in found.items() if verdict not in ("refuted", "undefined")}


@pytest.mark.parametrize(
    ("mutants", "size"),
    [
        (SIGNS, {}),
        (CONSTANTS, SMALL),
        (HYPOTHESES, SMALL),
        (OPEN_ENDED, FIRST),
        (LIMITS, {"n": 1, "m": 2}),
        (LATER, {"n": 1, "m": 3, "t": 5}),
        (MODELS, {}),
    ],
    ids=["signs", "constants", "hypotheses", "open ended", "limits", "later", "models"],
)
def test_false_mutants_are_caught(mutants, size, tmp_path):
    assert escaped(mutants, tmp_path, size=size) == {}


def test_true_mutants_survive(tmp_path):
    size = SMALL | {"m": (2, 4), "alpha": 2, "N": (1, 4)}
    assert verdicts(list(SURVIVORS), tmp_path, size=size) == dict.fromkeys(SURVIVORS, "tested")


OVERSTATED_WORK = 1_000_000
OVERSTATED = [
    Mutant("park.lemma_3", "(1 - c)", "(1 - 2 * c)"),
    Mutant("park.prop_2", "x.g(u, b)", "x.g(u, v)"),
    dropped("park.lemma_4", "t > (m - 2) * K"),
    Mutant("park.theorem_1", "1 - c)", "(1 - c) ** 2)"),
    Mutant("bocu.theorem_2_2_repaired", "1 - a - b", "1 - a + b"),
]


def test_an_overstated_result_does_not_follow_from_its_lemmas(tmp_path):
    """No instance is run, so the search for a proof at every size meets a false goal with its lemmas granted."""
    files = [write(mutant, number, tmp_path / "claims") for number, mutant in enumerate(OVERSTATED)]
    for number, file in enumerate(files):
        symbolic = run_symbolically(getattr(verify.load(file), f"mutant_{number}"))
        goal = symbolic.outline.goal
        steps = tuple(replace(step, kind="assume") if step.kind == "defined" else step for step in goal.steps)
        outcome = prove(replace(symbolic.outline, goal=replace(goal, steps=steps)), OVERSTATED_WORK)
        assert outcome.proof is None, OVERSTATED[number]
        is_dropped = OVERSTATED[number].old.startswith("assume")  # then a lemma no longer applies
        assert symbolic.events[outcome.position].role == ("step" if is_dropped else "statement")


def negation(id):
    """The mutant that reverses the last comparison or chain that the claim itself states, if there is one."""
    paper, name = id.split(".")
    source = definitions(paper)[name][1]
    stated = [node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Return | ast.Yield)]
    for statement in sorted(stated, key=lambda node: -node.lineno):
        old = ast.get_source_segment(source, statement)
        match statement.elts[-1] if isinstance(statement, ast.Tuple) else statement:
            case ast.Compare(ops=[ast.Eq()]) as equation:  # on arrays, != would have two readings
                text = ast.get_source_segment(source, equation)
                return Mutant(id, old, old.replace(text, f"(not __import__('numpy').all({text}))"))
            case ast.Compare(ops=relations):
                relations[0] = OPPOSITE[type(relations[0])]()
            case ast.Call(func=ast.Name(id="chain"), args=[_, link, *_]):
                link.value = OPPOSITE_LINK[link.value]
            case _:
                continue
        return Mutant(id, old, ast.unparse(statement))
    return None


def test_every_negated_conclusion_is_caught(declared, tmp_path):
    """So each true claim reaches its conclusion on instances that meet its hypotheses."""
    negations = {id: negation(id) for id, claim in declared.items() if not claim.flaw}
    assert escaped([mutant for mutant in negations.values() if mutant], tmp_path, engines="sample", size=SMALL) == {}
    # The claims that leave their comparisons to a helper have a mutant in the lists above.
    listed = {mutant.id for mutant in SIGNS + CONSTANTS + HYPOTHESES + OPEN_ENDED + LIMITS + MODELS}
    assert {id for id, mutant in negations.items() if not mutant} <= listed
