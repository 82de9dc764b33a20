"""Compares a sum of functions of averages with a plain sum, as in sum((P @ x)**2) <= sum(x**2).

If each column of P has the sum 1, the plain sum can be spread over the rows: it is the sum over i of the sum over k of
P[i, k] * x[k]**2. Then the two sides are compared row by row.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from verify.kernel.every_size.normal import members
from verify.kernel.every_size.polynomials import joined
from verify.provers.every_size.facts import Fact, Known, knowing
from verify.provers.every_size.library import using
from verify.provers.every_size.patterns import is_universal
from verify.provers.every_size.scene import Scene
from verify.terms.binders import Scope, bind, instantiate, throughout, variables
from verify.terms.term import Term, equal

if TYPE_CHECKING:
    from verify.provers.every_size.search import Search


def refute(search: Search, known: Known, focus: Sequence[Fact]) -> Fact | None:
    inequalities = [fact.condition for fact in focus if fact.condition.operation in ("lt", "le")]
    sums = [atom for condition in inequalities for atom in search.matcher.atoms(condition) if atom.operation == "sum"]
    nested = list(filter(search.is_nested, sums))
    plain = [atom for atom in sums if atom not in nested]
    if not (nested and plain and "exchange of sums" in search.reasoner.library):
        return None
    others = {condition: fact for condition, fact in known.items() if fact not in focus[-1:]}
    facts = _row_by_row(search, others, Scene(search.reasoner, known, focus), nested, plain)
    return search.conclude(others, focus, facts) if facts else None


def _row_by_row(search: Search, known: Known, scene: Scene, nested: list[Term], plain: list[Term]) -> list[Fact]:
    facts: list[Fact] = []
    i, k = scene.index, search.reasoner.index()
    rows, columns = nested[0].arguments[0], plain[0].arguments[0]
    averages = [a for atom in nested for a in scene.matcher.atoms(scene.term(atom)) if a.operation == "sum"]
    averaged = {entry for atom in averages for entry in scene.entries(scene.normal.number(instantiate(atom, k)))}
    for wanted in scene.wanted():
        outer, inner = _terms(scene, wanted, nested, i), _terms(scene, wanted, plain, k)
        if outer is None or inner is None:
            continue
        for share in _shares(scene, known, rows, k):
            if not averaged.issuperset(e for e in scene.entries(share) if k in variables(e)):
                continue
            spread = scene.cancelled(share * inner)
            row = outer + bind("sum", columns, k, spread)
            if not (each := search.prove_in_earnest(known, throughout([Scope(rows, i)], row >= 0))):
                continue
            gathered = equal(bind("sum", columns, k, bind("sum", rows, i, spread)), bind("sum", columns, k, inner))
            facts += search.apply(knowing(known, [each]), using("nonnegative sum", rows, (i, row)), 1) or []
            facts += search.apply(known, using("exchange of sums", rows, columns, (i, k, spread)), 1) or []
            facts += filter(None, [search.prove(known, gathered, 1)])
            break
    return facts


def _terms(scene: Scene, wanted: Term, sums: list[Term], index: Term) -> Term | None:
    """Its summands that are multiples of one of these sums, each at this index."""
    found = []
    for monomial, coefficient in scene.normal.polynomial(wanted).items():
        for atom in sums:
            if (atom, 1) in monomial and atom.arguments[0] is sums[0].arguments[0]:
                rest = scene.normal.term({tuple(pair for pair in monomial if pair[0] is not atom): coefficient})
                found.append(rest * instantiate(atom, index))
                break
    return joined("add", found) if found else None


def _shares(scene: Scene, known: Known, rows: Term, k: Term) -> Iterator[Term]:
    """Terms in both indices whose sum over the rows is 1 for each k, by a known equation."""
    for condition in known:
        if condition.operation != "every" or is_universal(at_k := scene.matcher.instance(condition, k)):
            continue
        for atom, value in filter(None, map(scene.solved, members("or", at_k))):
            if atom.arguments[0] is rows and k in variables(atom):
                yield scene.term(atom) / value
