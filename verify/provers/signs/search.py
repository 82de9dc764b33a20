"""Refutes the failure of each step, splitting into cases until a combination of the facts closes each one.

The search acts on the kernel's own `Facts`, and changes them only by the moves that it records, so that the
checker meets the same factors under the same numbers. It never backtracks over a split: the first case that
stays open ends the attempt, which keeps a failure cheap.
"""

from dataclasses import dataclass, replace
from typing import Any

from verify.kernel.proofs import Work
from verify.kernel.sign_sets import ANY, NONNEGATIVE, NONPOSITIVE, NONZERO, POSITIVE, SIGNS, ZERO
from verify.kernel.signs.checker import rewrite
from verify.kernel.signs.expansion import Expansion
from verify.kernel.signs.polynomials import MAX_EXPONENT, WIDTH, Facts, Formula, Value, exponents
from verify.provers.signs.combination import Combiner, Moves, directions

MAX_DEPTH = 100  # of nested splits
MAX_REWRITES = 24  # facts that define one atom; a longer list is left as it is
MAX_SPARE_TARGETS = 6
FAIR_TRIAL, FAR_BEYOND = 1 / 8, 3  # in budgets: what is spent before judging, and the forecast that ends the search


@dataclass(frozen=True)
class Branch:
    """What the search remembers about one case, beside its facts."""

    targets: tuple[int, ...] = ()  # the facts that came from the step's failure
    disjunctions: tuple[int, ...] = ()  # likewise, as indices in `facts.choices`, still to be split
    products: tuple[Value, ...] = ()  # likewise, from `facts.pending`
    split: frozenset[int] = frozenset()  # the disjunctions already split
    retired: frozenset[int] = frozenset()  # facts replaced by a rewrite
    solved: tuple[tuple[int, int], ...] = ()  # the equations used for that, each with its atom
    depth: int = 0
    done: float = 0.0  # the part of the tree of cases that comes before this one, were the tree balanced
    share: float = 1.0  # and the part that this case is

    def case(self, index: int, count: int) -> "Branch":
        share = self.share / count
        return replace(self, depth=self.depth + 1, done=self.done + index * share, share=share)


class Mark:
    """Notices what is added to some facts from now on."""

    def __init__(self, facts: Facts) -> None:
        self.learned, self.choices, self.pending = len(facts.learned), len(facts.choices), facts.pending.copy()

    def extend(self, branch: Branch, facts: Facts) -> Branch:
        new = [value for value, signs in facts.pending if (value, signs) not in self.pending]
        return replace(
            branch,
            targets=tuple(dict.fromkeys([*branch.targets, *facts.learned[self.learned :]])),
            disjunctions=(*branch.disjunctions, *range(self.choices, len(facts.choices))),
            products=(*branch.products, *new),
        )


class Search:
    def __init__(self, expansion: Expansion) -> None:
        self.expansion = expansion
        self.combiner = Combiner(expansion)
        self.started = 0  # the work spent before the step in hand

    def prove_steps(self) -> list[Any] | None:
        expansion, facts = self.expansion, self.expansion.facts
        proofs: list[Any] = []
        for step in expansion.steps:
            if facts.contradictory:
                proofs += [] if step.kind == "assume" else [[[], []]]
            elif step.kind == "assume":
                facts.assume(expansion.formula(step.condition))
                facts.revisit()
            else:
                failure, self.started = expansion.formula(step.condition, False), facts.work.spent
                lemmas = self._settle_signs(facts, failure) if step.kind == "defined" else []
                refutation = self._refute_formula(facts, failure, Branch())
                if refutation is None:
                    return None
                proofs.append([lemmas, refutation])
        return proofs

    def constrains_blocks(self) -> bool:
        """Whether some fact ties a simplex or an interval to other things, as plain coordinates prefer."""
        facts = self.expansion.facts
        tied = self.combiner.hypotheses(facts, frozenset())
        return any(self.combiner.support(facts, f) & self.combiner.block_atoms for f in tied)

    def _settle_signs(self, facts: Facts, failure: Formula) -> Moves:
        """Prove the sign of each factor of a denominator once, for all the steps that divide by it."""
        lemmas: Moves = []
        for factor in failure[1][1] if failure[0] == "sign" else ():
            for wrong in (NONPOSITIVE, NONNEGATIVE):
                if facts.signs[factor] in SIGNS or not facts.signs[factor] & ~wrong:
                    continue
                lemmas += self._exclude(facts, factor, wrong, Branch()) or []
        return lemmas

    def _refute_formula(self, facts: Facts, formula: Formula, branch: Branch) -> Moves | None:
        case, mark = facts.copy(), Mark(facts)
        case.assume(formula)
        case.revisit()
        return [] if case.contradictory else self._refute(case, mark.extend(branch, case))

    def _exclude(self, facts: Facts, factor: int, signs: int, branch: Branch) -> Moves | None:
        """Refute some signs of a factor, and leave it with the others."""
        case, mark = facts.copy(), Mark(facts)
        case.narrow(factor, signs)
        case.revisit()
        refutation = self._refute(case, mark.extend(branch, case).case(0, 2))
        if refutation is None:
            return None
        facts.narrow(factor, ANY - signs)
        facts.revisit()
        return [["suppose", factor, signs, refutation]]

    def _refute(self, facts: Facts, branch: Branch) -> Moves | None:
        if facts.contradictory:
            return []
        if branch.depth > MAX_DEPTH or self._too_slow(facts.work, branch):
            return None
        facts.work.charge(30 + len(facts.learned) // 4)
        if branch.disjunctions:
            rest = replace(branch, disjunctions=branch.disjunctions[1:])
            return self._cases(facts, branch.disjunctions[0], rest)

        if returned := self._returned_atom(facts, branch):
            return self._eliminate(facts, *returned, branch)
        equation = self._solvable_equation(facts, branch)
        if equation and equation[1] in self.expansion.piecewise:
            return self._eliminate(facts, *equation, branch)
        targets = [f for f in reversed(branch.targets) if f not in branch.retired]
        targets.sort(key=lambda f: bool(facts.units[f]))
        if moves := self._combine(facts, targets, branch, thorough=False):
            return moves
        if equation and (equation[0] in targets or any(facts.signs[f] == NONZERO for f in targets)):
            return self._eliminate(facts, *equation, branch)
        products = [value for value, _ in facts.pending if value in branch.products]
        if (factor := self._open_factor(facts, products, targets)) is not None:
            return self._split_sign(facts, factor, branch)

        if (atom := self._piecewise_atom(facts, targets, branch)) is not None:
            return self._cases(facts, self.expansion.piecewise[atom][1], branch)
        return self._combine(facts, targets, branch, thorough=True) or self._use_hypotheses(facts, equation, branch)

    def _too_slow(self, work: Work, branch: Branch) -> bool:
        """Whether, after a fair trial, the cases so far suggest that the rest are far beyond the budget."""
        spent = work.spent - self.started
        return spent > FAIR_TRIAL * work.limit and spent > FAR_BEYOND * work.limit * (branch.done + branch.share)

    def _use_hypotheses(self, facts: Facts, equation: tuple[int, int] | None, branch: Branch) -> Moves | None:
        """The last resort: take apart the hypotheses, or find them contradictory among themselves."""
        hypotheses = self.combiner.hypotheses(facts, branch.retired)
        stated = [f for f in hypotheses if f not in self.combiner.definers()]
        spare = [f for f in reversed(stated) if f not in branch.targets][:MAX_SPARE_TARGETS]
        if moves := self._combine(facts, spare, branch, thorough=False):
            return moves
        definitions = {choice for _, choice in self.expansion.piecewise.values()}
        for choice in range(len(facts.choices)):
            if choice not in definitions and choice not in branch.split:
                return self._cases(facts, choice, branch)
        if equation:
            return self._eliminate(facts, *equation, branch)
        unequal = [f for f in facts.learned if f not in branch.retired]
        if (factor := self._open_factor(facts, [value for value, _ in facts.pending], unequal)) is not None:
            return self._split_sign(facts, factor, branch)
        live = [f for f in branch.targets if f not in branch.retired]
        if (atom := self._piecewise_atom(facts, live + stated, branch, any_side=True)) is not None:
            return self._cases(facts, self.expansion.piecewise[atom][1], branch)
        return None

    def _combine(self, facts: Facts, targets: list[int], branch: Branch, thorough: bool) -> Moves | None:
        hypotheses = self.combiner.hypotheses(facts, branch.retired) if targets else []
        for target in targets:
            for direction in directions(facts.signs[target]):
                others = [f for f in hypotheses if f != target]
                if moves := self.combiner.contradict(facts, target, direction, others, thorough):
                    return moves
        return None

    def _cases(self, facts: Facts, choice: int, branch: Branch) -> Moves | None:
        branch = replace(branch, split=branch.split | {choice})
        refutations = []
        for index, member in enumerate(members := facts.choices[choice]):
            refutation = self._refute_formula(facts, member, branch.case(index, len(members)))
            if refutation is None:
                return None
            refutations.append(refutation)
        return [["cases", choice, refutations]]

    def _open_factor(self, facts: Facts, products: list[Value], known: list[int]) -> int | None:
        """A factor whose sign must be settled before a product, or an `!=`, can be used."""
        factors = [f for _, powers in products for f in powers if facts.signs[f] not in SIGNS]
        factors = factors or [f for f in known if facts.signs[f] == NONZERO]
        return min(factors, key=lambda f: len(facts.polynomials[f]), default=None)

    def _split_sign(self, facts: Facts, factor: int, branch: Branch) -> Moves | None:
        mark = Mark(facts)
        first = self._exclude(facts, factor, next(s for s in SIGNS if s & facts.signs[factor]), branch)
        if first is None:
            return None
        rest = self._refute(facts, mark.extend(branch, facts).case(1, 2))
        return None if rest is None else first + rest

    def _piecewise_atom(self, facts: Facts, factors: list[int], branch: Branch, any_side: bool = False) -> int | None:
        """The outermost min, max, abs or where that its own inequalities bound on the wrong side."""
        found = []
        for atom, (operation, choice) in self.expansion.piecewise.items():
            field = facts.units[atom] * MAX_EXPONENT
            for factor in factors if choice not in branch.split else ():
                facts.charge_terms(len(facts.polynomials[factor]))
                signs = {c > 0 for m, c in facts.polynomials[factor].items() if m & field}
                # The fact says that the atom is large, which only an upper bound can contradict.
                large = {s == bool(facts.signs[factor] & POSITIVE) for s in signs}
                unsure = any_side or operation == "where" or facts.signs[factor] == ZERO
                if (signs and unsure) or (operation != "min") in large:
                    found.append(atom)
        return max(found, default=None)

    def _returned_atom(self, facts: Facts, branch: Branch) -> tuple[int, int] | None:
        """An eliminated atom that a later case has brought back, after its equation."""
        for factor in facts.learned if branch.solved else ():
            if factor not in branch.retired:
                for equation, atom in branch.solved:
                    if self.combiner.support(facts, factor) & facts.units[atom]:
                        return equation, atom
        return None

    def _solvable_equation(self, facts: Facts, branch: Branch) -> tuple[int, int] | None:
        """An equation that is still in use, and the latest atom that it can be solved for."""
        for factor in reversed(facts.learned):
            if facts.signs[factor] != ZERO or factor in branch.retired:
                continue
            polynomial = facts.polynomials[factor]
            for position, _ in exponents(facts.support(polynomial)):
                facts.charge_terms(len(polynomial))
                unit, piece = 1 << position * WIDTH, self.expansion.piecewise.get(facts.atoms[position])
                if piece and piece[1] not in branch.split:  # its cases say more than the equation does
                    continue
                if any(m & unit * (MAX_EXPONENT - 1) for m in polynomial):
                    continue
                scratch = facts.copy()
                slope = scratch.value({m - unit: c for m, c in polynomial.items() if m & unit})
                if not scratch.signs_of(slope) & ZERO:
                    return factor, facts.atoms[position]
        return None

    def _eliminate(self, facts: Facts, equation: int, atom: int, branch: Branch) -> Moves | None:
        unit = facts.units[atom]
        known = [f for f in dict.fromkeys(facts.learned) if f not in branch.retired and f != equation]
        mentions = [f for f in known if self.combiner.support(facts, f) & unit]
        retired = {equation, *mentions}
        if len(mentions) > MAX_REWRITES:
            mentions = [f for f in mentions if self.combiner.definers().get(f) != atom]
        moves: Moves = []
        for factor in sorted(mentions, key=lambda f: f not in branch.targets):
            mark = Mark(facts)
            rewrite(facts, factor, equation, atom)
            moves.append(["rewrite", factor, equation, atom])
            if facts.contradictory:
                return moves
            if factor in branch.targets:
                branch = mark.extend(branch, facts)
        solved = tuple(dict.fromkeys([*branch.solved, (equation, atom)]))
        branch = replace(branch, retired=branch.retired | retired, solved=solved, depth=branch.depth + 1)
        rest = self._refute(facts, branch)
        return None if rest is None else moves + rest
