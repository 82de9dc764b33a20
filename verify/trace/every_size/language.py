"""What only a claim can do: state, assume, have a step, take a limit, and call or cite another claim."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from types import FunctionType
from typing import Any

from verify.instances.citing import use
from verify.language.claims import Claim
from verify.language.limits import tends_to
from verify.language.verbs import assume, have, note
from verify.terms.binders import Scope, throughout
from verify.terms.term import ENDLESS, as_term
from verify.trace.every_size import values
from verify.trace.every_size.arithmetic import applied, binary, compared
from verify.trace.every_size.arrays import length_of
from verify.trace.every_size.calls import Calls
from verify.trace.every_size.frames import Frame, Generator, lasting
from verify.trace.every_size.recording import Recording
from verify.trace.every_size.source import may_lose_answer, syntax_of
from verify.trace.every_size.values import Either, Once, Refused, Row, Statements, Stream, described, term


@dataclass
class Called:
    """A claim that another calls. Its hypotheses guard its own statements, and no others."""

    claim: Claim
    depth: int  # the number of scopes around the call
    guards: int = 0
    stated: list[Any] = field(default_factory=list)
    is_condition: bool = True


class Language(Calls):
    def __init__(self, run: Recording, claim: Claim, cite: Callable[[Claim, dict[str, Any]], None]) -> None:
        super().__init__(run)
        self.claim, self.cite = claim, cite
        self.called: Called | None = None

    def call(self, function: Any, arguments: list[Any], options: dict[str, Any]) -> Any:
        if isinstance(function, Claim):
            return self._call_claim(function, arguments, options)
        own: dict[Any, Any] = {
            assume: self._assume,
            have: self._have,
            use: self._use,
            tends_to: self._limit,
            note: _ignore,
        }
        if isinstance(function, FunctionType) and function in own:
            return own[function](*arguments, **options)
        return super().call(function, arguments, options)

    def each_condition(self, statement: Any, act: Callable[[Any], Any], limits: bool = False) -> None:
        """Acts on each comparison that a statement stands for, inside its scopes. `limits` allows a `tends_to`."""
        again = partial(self.each_condition, act=act, limits=limits)
        match values.unambiguous(statement):
            case tuple([str(), inner]):
                again(inner)
            case Either(test, if_true, if_false):
                self.under(test, lambda: again(if_true))
                self.under(~test, lambda: again(if_false))
            case Statements(is_condition=False) if not limits:
                raise Refused("tends_to is no condition; return it or yield it")
            case Statements():
                again(statement.conditions)
            case list() | tuple() | Row() | Stream() | Once():
                self.run.each(statement, again)
            case _ if values.is_condition(statement):
                act(statement)
            case _:
                raise Refused(f"{described(statement)} is no statement")

    def state(self, statement: Any) -> None:
        match statement:
            case Generator():
                self.drain(statement)
            case tuple([str(), inner]):
                self.state(inner)
            case list() | tuple():
                for part in statement:
                    self.state(part)
            case _:
                self.each_condition(statement, self._state, limits=True)

    def _state(self, condition: Any) -> None:
        if self.called is None:
            self.run.record("statement", condition)
        else:
            self.called.stated.append(throughout(self.run.scopes[self.called.depth :], as_term(condition)))

    def asserted(self, statement: Any, frame: Frame) -> None:
        """A statement in a claim's own body, and an ordinary assertion anywhere else."""
        claim = self.called.claim if self.called else self.claim
        if frame.origin.__code__ is claim.code and frame.parent and not frame.parent.parent:
            if isinstance(statement, Either):
                raise Refused(f"{described(statement)} is asserted")
            if isinstance(statement, list | tuple | Row | Stream) and not values.is_array(statement):
                self.run.require(as_term(length_of(self.run, statement)) >= 1, "a list that is asserted is not empty")
            self.each_condition(statement, self._state)
        else:
            self.run.require(values.condition(statement), "an assertion holds")

    def _assume(self, condition: Any, name: Any = "") -> None:
        condition, name = (name, condition) if type(condition) is str else (condition, name)
        if type(name) is not str:
            raise Refused("assume takes one condition and an optional name")
        run, depth, hypotheses = self.run, len(self.run.scopes), []
        self.each_condition(condition, lambda c: hypotheses.append(throughout(run.scopes[depth:], as_term(c))))
        if self.called is None:
            for hypothesis in hypotheses:
                run.assume(hypothesis, name)
        elif depth == self.called.depth + self.called.guards and not run.sealed:
            run.scopes += map(Scope, hypotheses)
            self.called.guards += len(hypotheses)
        else:
            raise Refused("a claim that is called has assume in a loop or under a condition")

    def _have(self, first: Any, /, *others: Any) -> None:
        with self.run.setting(muted=self.run.muted or self.called is not None):
            self.each_condition([first, *others], lambda condition: self.run.record("step", condition))

    def _use(self, lemma: Any, /, **given: Any) -> None:
        if not isinstance(lemma, Claim) or given.keys() - lemma.domains.keys():
            raise Refused("use takes a claim, and then its own variables")
        if self.called is None and not self.run.muted:
            self.cite(lemma, {name: lasting(value) for name, value in given.items()})

    def _limit(self, a: Any, limit: Any, C: Any, rate: Any) -> Statements:
        """It is stated as the bound that gives it."""
        run, t = self.run, self.run.index()
        with run.inside(Scope(ENDLESS, t)), run.setting(sealed="a limit"):
            distance = abs(term(binary(run, "-", self.call(a, [t], {}), limit)))
            bounded = distance <= term(C) * applied(run, "pow", rate, t)
        rates = [compared(run, "<=", 0, values.number(rate)), compared(run, "<", rate, 1)]
        if self.called:
            self.called.is_condition = False
        return Statements([*rates, throughout([Scope(ENDLESS, t)], bounded)], is_condition=False)

    def _call_claim(self, claim: Claim, arguments: list[Any], options: dict[str, Any]) -> Any:
        outer, called = self.called, Called(claim, len(self.run.scopes))
        self.called = called
        with self.run.inside(), self.run.setting(sealed=""):
            result = self.call(claim.function, arguments, options)
            is_plain = not (called.guards or claim.asserts or isinstance(result, Generator))
            if result is None and (not claim.asserts or may_lose_answer(syntax_of(claim.code))):
                raise Refused(f"{claim.name} is called, and returns no statement")
            if not is_plain and result is not None:
                self.state(result)
            if len(self.run.scopes) != called.depth + called.guards:
                raise Refused("a claim that is called has assume inside an expression")
        self.called = outer
        if outer:
            outer.is_condition &= called.is_condition
        return result if is_plain else Statements(called.stated, called.is_condition, is_iterable=True)


def _ignore(**noted: Any) -> None:
    pass
