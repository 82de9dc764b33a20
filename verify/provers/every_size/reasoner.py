"""The single inferences that the search makes. Each gives the fact that the kernel will get from the same move."""

from collections.abc import Container, Mapping, Sequence
from itertools import count
from typing import Any

from verify.kernel.every_size import inferences
from verify.kernel.every_size.meanings import meaning
from verify.kernel.every_size.normal import Normal
from verify.provers.every_size.facts import Fact
from verify.provers.every_size.oracle import Oracle
from verify.provers.every_size.patterns import FIRST_PLACEHOLDER, Matcher, is_existential, placeholder
from verify.terms.binders import throughout
from verify.terms.outline import Use
from verify.terms.term import Term


class Reasoner:
    def __init__(self, normal: Normal, library: Container[str]) -> None:
        """`library` names the lemmas that the search may cite unasked."""
        self.normal, self.library = normal, library
        self.matcher = Matcher(normal)
        self.oracle = Oracle(normal, self.matcher)
        self.remembered: dict[Any, Any] = {}  # what does not depend on which facts are known
        self.splits_logs = False  # it brings in many atoms, so it is left to the last
        self._unused = count(FIRST_PLACEHOLDER)

    def index(self) -> Term:
        """An integer variable that occurs nowhere yet."""
        return placeholder(next(self._unused))

    def instance(self, fact: Fact, indices: Sequence[Term]) -> Fact:
        for index in indices:
            fact = Fact(self.matcher.instance(fact.condition, index), (fact,), ("instance", fact.condition, index))
        return fact

    def opened(self, fact: Fact) -> list[Fact]:
        """Its parts, with each `not every` at its exception."""
        if not is_existential(fact.condition):
            return fact.split()
        if (key := ("exception", fact.condition)) not in self.remembered:
            self.remembered[key] = inferences.exception(self.normal, fact.condition)
        return self.opened(Fact(self.remembered[key], (fact,), key))

    def meaning(self, name: str, *terms: Term) -> list[Fact]:
        if (key := ("meaning", name, terms)) not in self.remembered:
            self.remembered[key] = [Fact(self.normal.condition(law), (), key) for law in meaning(name, list(terms))]
        return self.remembered[key]

    def hypotheses(self, use: Use) -> dict[int, Term]:
        """By their numbers among the lemma's statements."""
        put = inferences.substitution(use.arguments)
        statements = enumerate(inferences.statements(use.lemma.goal))
        return {number: throughout(use.scopes, put(c)) for number, (assumed, c) in statements if assumed}

    def cite(self, use: Use, shown: Mapping[int, Fact], name: Any = None) -> list[Fact]:
        """What the lemma states. Those of its hypotheses that have not been `shown` stay as conditions."""
        goal, facts = use.lemma.goal, []
        statements = inferences.statements(goal)
        premises = [number for number, (assumed, _) in enumerate(statements) if assumed and number not in shown]
        for number, (assumed, _) in enumerate(statements):
            if not assumed and number - len(goal.domain) not in use.lemma.asides:
                _, conclusion = inferences.citation(goal, use.arguments, use.scopes, premises, number)
                parents = tuple(fact for earlier, fact in shown.items() if earlier < number)
                move = ("cite", name or use.lemma, use.arguments, use.scopes, premises, number)
                facts.append(Fact(self.normal.condition(conclusion), parents, move))
        return facts
