"""Goes through the steps of a goal in order, as the checker will."""

from dataclasses import replace

from verify.kernel.every_size.checker import BEFORE
from verify.kernel.every_size.inferences import at_value, substitution
from verify.kernel.proofs import Rejected
from verify.provers.every_size.facts import Fact, Known, knowing
from verify.provers.every_size.patterns import literals
from verify.provers.every_size.search import Search
from verify.terms.binders import Argument, Scope
from verify.terms.goal import Step
from verify.terms.outline import Outline, Use
from verify.terms.term import Term, make


class Stuck(Exception):
    def __init__(self, position: int, exhausted: bool = False) -> None:
        self.position, self.exhausted = position, exhausted


def outline_at(outline: Outline, variable: Term, value: Term) -> Outline:
    put = substitution([Argument(variable, (), value)])

    def moved(use: Use) -> Use:
        arguments = tuple(given._replace(value=put(given.value)) for given in use.arguments)
        return use._replace(arguments=arguments, scopes=tuple(Scope(put(limit), index) for limit, index in use.scopes))

    return Outline(at_value(outline.goal, variable, value), tuple(map(moved, outline.uses)), outline.asides)


class Walk:
    def __init__(self, search: Search, outline: Outline, before: Outline | None = None, *given: Term) -> None:
        """`before` is the induction hypothesis."""
        self.search, self.normal, self.outline, self.before = search, search.normal, outline, before
        self.known: Known = knowing({}, [Fact(self.normal.condition(c)) for c in (*given, *outline.goal.domain)])
        self.tried: set[int] = set()  # of the hypotheses of `before`
        self.shown: dict[int, Fact] = {}  # those of them that hold

    def prove(self) -> list[Fact]:
        """A fact for each step that is no hypothesis. Raises Stuck."""
        facts = []
        for position, step in enumerate(self.outline.goal.steps):
            try:
                for use in self.outline.uses:
                    if use.position == position:
                        self._learn(self._cite(use))
                if step.kind == "assume":
                    self._learn([Fact(self.normal.condition(step.condition))])
                elif fact := self._prove(step, position):
                    facts.append(fact)
                else:
                    raise Stuck(position)
            except (Rejected, RecursionError):
                raise Stuck(position, exhausted=True) from None
        return facts

    def _learn(self, facts: list[Fact]) -> None:
        self.known = knowing(self.known, facts)

    def _cite(self, use: Use) -> list[Fact]:
        hypotheses = self.search.reasoner.hypotheses(use).items()
        shown = {number: fact for number, c in hypotheses if (fact := self.search.prove(self.known, c, depth=1))}
        return self.search.reasoner.cite(use, shown)

    def _prove(self, step: Step, position: int) -> Fact | None:
        if step.kind == "state":
            self._recall(position)
        about_indices = self._is_about_indices(step.condition)
        positive = None if step.kind == "state" else self._positive(step.condition)
        if positive:
            self._learn([positive])
        fact = self.search.prove(self.known, step.condition)
        if fact is None and step.kind == "defined" and self._recall(position):
            fact = self.search.prove(self.known, step.condition)
        if fact:
            self._learn([replace(fact, quiet=step.kind == "defined" and (about_indices or bool(positive)))])
        return fact

    def _is_about_indices(self, condition: Term) -> bool:
        matcher, condition = self.search.matcher, self.normal.condition(condition)
        return not any(matcher.pattern(literal).triggers for literal in literals(condition))

    def _positive(self, condition: Term) -> Fact | None:
        """A denominator is nearly always positive, and that is worth more than that it is not 0."""
        stronger = _as_positive(condition)
        if stronger is None or self.normal.condition(condition) in self.known:
            return None
        return self.search.prove(self.known, stronger, depth=1)

    def _recall(self, position: int) -> bool:
        """Brings in the induction hypothesis, if the goal has assumed more since it was last brought in."""
        if self.before is None:
            return False
        use, reasoner = Use(position, self.before, ()), self.search.reasoner
        reached = len(self.before.goal.domain) + position
        pending = {k: c for k, c in reasoner.hypotheses(use).items() if k < reached and k not in self.tried}
        if not pending:
            return False
        self.tried |= pending.keys()
        for number, hypothesis in pending.items():
            if fact := self.search.prove(self.known, hypothesis, depth=1):
                self.shown[number] = fact
        self._learn(reasoner.cite(use, self.shown, BEFORE))
        return True


def _as_positive(condition: Term) -> Term | None:
    """The same condition with > for the != at its end."""
    if condition.operation in ("every", "or"):
        inner = _as_positive(condition.arguments[1])
        return None if inner is None else make(condition.operation, condition.arguments[0], inner)
    if condition.operation == "not" and condition.arguments[0].operation == "eq":
        return make("lt", *condition.arguments[0].arguments[::-1])
    return None
