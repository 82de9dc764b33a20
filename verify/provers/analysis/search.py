"""Tries moves depth first. A move is a rule of the kernel, and succeeds if all its premises can be proved."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from verify.kernel.analysis.calculus import derivative
from verify.kernel.analysis.cells import Cells, halves
from verify.kernel.analysis.checker import premises
from verify.kernel.analysis.forms import Forms
from verify.kernel.analysis.problems import Problem
from verify.kernel.proofs import Proof, Rejected, Work
from verify.provers.analysis.samples import Samples, spread_over
from verify.provers.protocol import Method
from verify.terms.term import Term, as_term, encode, subterms

MAX_NESTING = 70  # of moves, free ones included
MAX_HALVINGS = 60  # of one variable's range
LEAD, LEAD_WITH_HYPOTHESES = 12, 2  # in halvings, of one variable over another
WORK_TO_DIFFERENTIATE = 15  # for each term
WORK_FOR_HELPER = 40_000


class OutOfWork(Exception):
    """Unlike Rejected, it ends the whole search."""


class Allowance(Work):
    def charge(self, units: int) -> None:
        self.spent += units
        if self.spent > self.limit:
            raise OutOfWork


@dataclass(frozen=True)
class Move:
    rule: str
    terms: tuple[Any, ...] = ()
    cost: int = 0  # in depth, which the premises then have less of
    then: "Strategy | None" = None  # for the last premise, in place of the usual one
    final: bool = False  # it loses nothing, so if it fails no other move is tried


@dataclass(frozen=True)
class Bisect:
    cells: int  # the most to look at


@dataclass(frozen=True)
class Delegate:
    """Another prover may close it."""


Moves = Iterator[Move | Bisect | Delegate]
Strategy = Callable[["Search", Problem, int], Moves]


class Search:
    def __init__(self, strategy: Strategy, helpers: Iterable[Method], work: int) -> None:
        self.strategy, self.helpers, self.work = strategy, list(helpers), Allowance(work)
        self.proofs: dict[Problem, Proof] = {}
        self.failed: dict[tuple[Problem, Any], int] = {}  # the greatest depth, or number of cells, that was tried
        self.left: dict[tuple[Any, ...], list[Problem] | None] = {}
        self.by_box: dict[Any, Samples] = {}
        self.slopes: dict[tuple[Term, Term], Term] = {}
        self.nesting = 0

    def samples(self, problem: Problem) -> Samples:
        if problem.ranges not in self.by_box:
            self.by_box[problem.ranges] = spread_over(problem, self.work)
        return self.by_box[problem.ranges]

    def seems_false(self, problem: Problem) -> bool:
        return self.samples(problem).refute(problem)

    def sign(self, problem: Problem, term: Term) -> int:
        """The sign that a term seems to keep, or 0."""
        signs = self.samples(problem).signs(problem, term)
        return signs.pop() if len(signs) == 1 else 0

    def slope(self, f: Term, x: Term) -> Term:
        if (f, x) not in self.slopes:
            self.work.charge(WORK_TO_DIFFERENTIATE * len(subterms([f])))
            self.slopes[f, x] = derivative(f, x)
        return self.slopes[f, x]

    def forms(self, problem: Problem) -> Forms:
        return Forms(problem.cell, self.work)

    def prove(self, problem: Problem, depth: int, strategy: Strategy | None = None) -> Proof | None:
        if problem in self.proofs:
            return self.proofs[problem]
        if self.nesting > MAX_NESTING or not self._is_new(problem, strategy, depth):
            return None
        self.nesting += 1
        try:
            proof = self._first_proof(problem, depth, strategy or self.strategy)
        finally:
            self.nesting -= 1
        if proof:
            self.proofs[problem] = proof
        return proof

    def _is_new(self, problem: Problem, method: Any, amount: int) -> bool:
        """Also notes the attempt as failed, so that a circle of moves ends."""
        if self.failed.get((problem, method), -1) >= amount:
            return False
        self.failed[problem, method] = amount
        return True

    def _first_proof(self, problem: Problem, depth: int, strategy: Strategy) -> Proof | None:
        with suppress(Rejected):  # the problem has no normal form, or no derivative
            for move in strategy(self, problem, depth):
                if isinstance(move, Bisect):
                    proof = self._bisect(problem, move.cells)
                elif isinstance(move, Delegate):
                    proof = self._delegate(problem)
                else:
                    proof = self.play(problem, move, depth - move.cost) if move.cost <= depth else None
                if proof or (isinstance(move, Move) and move.final):
                    return proof
        return None

    def play(self, problem: Problem, move: Move, depth: int) -> Proof | None:
        terms = [as_term(term) for term in move.terms]
        key = (problem, move.rule, *terms)
        if key not in self.left:
            self.left[key] = None
            with suppress(Rejected):
                found = premises(problem, move.rule, terms, self.work)
                self.left[key] = None if any(map(self.seems_false, reversed(found))) else found
        if (left := self.left[key]) is None:
            return None
        proofs = []
        for premise in left:
            proofs.append(self.prove(premise, depth, move.then if premise is left[-1] else None))
            if proofs[-1] is None:
                return None
        return {"by": "analysis", "rule": move.rule, "terms": encode(terms), "proofs": proofs}

    def _delegate(self, problem: Problem) -> Proof | None:
        for helper in self.helpers if self._is_new(problem, Delegate, 0) else ():
            attempt = helper(problem.goal(), WORK_FOR_HELPER)
            self.work.charge(attempt.spent)
            if attempt.proof:
                return attempt.proof
        return None

    def _bisect(self, problem: Problem, most: int) -> Proof | None:
        if not self._is_new(problem, Bisect, most):
            return None
        cells, variables, cuts = Cells(problem, self.work), list(problem.box), list[int]()
        pending = [(problem.cell, dict.fromkeys(variables, 0))]
        while pending:
            cell, halvings = pending.pop()
            if cells.hold_on(cell):
                cuts.append(0)
                continue
            if not variables or len(cuts) >= most:
                return None
            x = _to_halve(cells, halvings)
            if halvings[x] >= MAX_HALVINGS:
                self.failed[problem, Bisect] = sys.maxsize  # more cells would not help
                return None
            cuts.append(variables.index(x) + 1)
            pending += [(half, halvings | {x: halvings[x] + 1}) for half in halves(cell, x)]
        return {"by": "analysis", "rule": "cells", "cuts": cuts}


def _to_halve(cells: Cells, halvings: dict[Term, int]) -> Term:
    """The variable that cost the most, unless another has fallen far behind."""
    behind = min(halvings, key=halvings.__getitem__)
    if not cells.spreads or not all(spread.is_finite() for spread in cells.spreads.values()):
        return behind
    costliest = max(cells.spreads, key=cells.spreads.__getitem__)
    lead = LEAD_WITH_HYPOTHESES if cells.problem.hypotheses else LEAD
    return costliest if halvings[costliest] < halvings[behind] + lead else behind
