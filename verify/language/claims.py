"""Declaring claims: `claim`, `forall`, `Flaw`, and what a report shows beside them."""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, get_args

from verify import results
from verify.domains.base import Domain
from verify.errors import UsageError
from verify.language.notation import Notation
from verify.names import as_python_reads
from verify.numbers.state import misuse, state
from verify.usercode.sources import RUNTIME, loading_frame

DECLARED = "__verify_declared__"  # in each module: its claims, plots and uses of `forall`, in order


@dataclass(frozen=True)
class Flaw:
    """Records that a claim is known to be false. It changes the exit status and the report, never the search."""

    kind: Any
    sentence: str
    where: str | int | Sequence[str | int] = ()  # the parts or links that fail
    undefined: bool = False

    def __post_init__(self) -> None:
        if self.kind not in get_args(results.FlawKind):
            raise UsageError(f"{self.kind!r} is no kind of flaw. Use one of: {', '.join(get_args(results.FlawKind))}.")

    def record(self) -> results.Flaw:
        places = [self.where] if isinstance(self.where, str | int) else self.where
        names = [f"link {place}" if isinstance(place, int) else place for place in places]
        return results.Flaw(self.kind, self.sentence, names, "undefined" if self.undefined else "refuted")


@dataclass(frozen=True)
class Paper:
    """Describes the paper that the claims beside it come from."""

    title: str
    citation: str = ""
    note: str = ""
    unchecked: dict[str, str] = field(default_factory=dict)
    terms: dict[str, str] = field(default_factory=dict)


def _declare(function: Any, declaration: Any) -> dict[str, Any]:
    """Lists it in the claim file that is loading, even if a helper made it. Returns that file's names."""
    frame = loading_frame()
    if frame is None or RUNTIME not in frame.f_globals:
        return inspect.unwrap(function).__globals__
    frame.f_globals.setdefault(DECLARED, []).append(declaration)
    return frame.f_globals


@dataclass(eq=False)
class Quantified:
    function: Callable[..., Any]
    domains: dict[str, Any]
    claimed: bool = False


class forall:
    """Declares a claim's variables. A domain may be a function of earlier variables, by name."""

    def __init__(self, /, **domains: Any) -> None:
        self.domains = domains

    def __call__(self, target: Any) -> Quantified:
        if isinstance(target, Claim):
            raise UsageError(f"On {target.name}, @claim must come above @forall.")
        if not isinstance(target, Quantified):
            target = Quantified(target, {})
            _declare(target.function, target)
        if repeated := self.domains.keys() & target.domains.keys():
            raise UsageError(f"{target.function.__name__} declares {', '.join(sorted(repeated))} twice.")
        target.domains = self.domains | target.domains
        return target


def _several(references: Any) -> list[Any]:
    return [references] if isinstance(references, str | Claim) else list(references or ())


class Claim:
    """A function with its variables and its place in a paper."""

    def __init__(
        self,
        target: Any,
        label: str = "",
        *,
        uses: Any = (),
        repairs: Any = (),
        flaw: Flaw | tuple[Any, ...] | None = None,
        source: str = "",
        role: results.Role = "result",
        argued: str = "",
        induct: str = "",
        best: str = "",
        amended: str = "",
        notation: Notation | None = None,
    ) -> None:
        self.domains: dict[str, Any] = {}
        self.choices: dict[Any, Any] = {}  # kept by `space.resolve`
        self.orbits: set[str] = set()  # likewise: the variables that it has found to be orbits
        if isinstance(target, Quantified):
            target.claimed, self.domains, target = True, target.domains, target.function
        if not inspect.isfunction(target) or inspect.iscoroutinefunction(target):
            raise UsageError("@claim goes on a plain function.")
        if role not in get_args(results.Role):
            raise UsageError(f"{role!r} is no role. Use one of: {', '.join(get_args(results.Role))}.")
        if not isinstance(flaw, Flaw | tuple | None):
            raise UsageError('A flaw is a kind and a sentence: flaw=Flaw("error", "The sign is wrong.").')
        if not isinstance(induct, str) or (induct and induct not in self.domains):
            raise UsageError(f"induct takes the name of a variable of {target.__name__}, not {induct!r}.")
        if isinstance(domain := self.domains.get(induct), Domain) and not domain.integer:
            raise UsageError(f"{target.__name__} cannot induct on {induct}, which is not from Sizes or Integers.")
        if not isinstance(best, str):
            raise UsageError(f'best takes the name of a constant of {target.__name__}, as in best="C".')
        if not isinstance(notation, Notation | None):
            raise UsageError('notation takes a Notation, as in notation=Notation(p=("$p_m$", "the rate of mutation")).')
        self.amended = amended
        self.notation = {as_python_reads(name): entry for name, entry in (notation or Notation()).entries.items()}
        self.induct, self.best = induct, as_python_reads(best)
        self.function = self.__wrapped__ = target
        self.name = target.__name__
        self.label, self.source, self.role, self.argued = label, source, role, argued
        self.uses, self.repairs = _several(uses), _several(repairs)
        self.flaw = Flaw(*flaw) if isinstance(flaw, tuple) else flaw
        self.code = inspect.unwrap(target).__code__
        self.rewritten = RUNTIME in inspect.unwrap(target).__globals__
        self.asserts = "asserting" in self.code.co_names
        self.parameters = self._parameters()
        others = list(inspect.signature(target).parameters.values())[len(self.parameters) :]
        self.defaults = {parameter.name: parameter.default for parameter in others}  # its constants are among them
        self.__doc__ = self.statement = inspect.cleandoc(target.__doc__ or "")
        self.namespace = _declare(target, self)
        # Its module and its place among the declarations there, unless it was made after the file had loaded.
        declared = self.namespace.get(DECLARED, [])
        self.reference = (self.namespace["__name__"], len(declared) - 1) if self in declared[-1:] else None

    def _parameters(self) -> list[str]:
        names: list[str] = []
        for name, parameter in inspect.signature(self.function).parameters.items():
            if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.POSITIONAL_ONLY):
                raise UsageError(
                    f"{self.name} must take its variables and constants as plain parameters, with no * before "
                    f"them, unlike {parameter.name}."
                )
            if name in self.domains and parameter.default is not parameter.empty:
                raise UsageError(
                    f"In {self.name}, {name} is both a variable and a constant. Remove its default, or its domain."
                )
            if name in self.domains and len(names) == list(inspect.signature(self.function).parameters).index(name):
                names.append(name)
            elif name in self.domains or parameter.default is parameter.empty:
                raise UsageError(f"{self.name} takes {name}, which its @forall must declare before any default.")
        return names

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        """One claim may call another, as in `yield from lemma(x)`."""
        if not self.rewritten:
            misuse(f"{self.name} was imported without exact numbers. Use verify.check, or verify.load its file.")
        if state.recorder is None:
            return self.function(*arguments, **keywords)
        return state.recorder.call(self, arguments, keywords)

    def __repr__(self) -> str:
        return f"<claim {self.name}>"


def claim(label: Any = "", **options: Any) -> Any:
    """Marks a function as a claim: bare, or with a label and the keywords of `Claim`."""
    if isinstance(label, str):
        return lambda target: Claim(target, label, **options)
    return Claim(label, **options)


@dataclass(frozen=True)
class Series:
    """One curve of a plot."""

    label: str
    x: Iterable[Any]
    y: Iterable[Any]
    style: Any = "line"


@dataclass(eq=False)
class Plot:
    claim: Claim
    title: str
    options: dict[str, Any]
    function: Callable[..., Iterable[Series]]


def plot(about: Claim, title: str, *, x_label: str = "", y_label: str = "", log_y: bool = False) -> Any:
    """Marks a function that yields `Series`, to be drawn with a claim. Its docstring is the caption.

    It may take one argument: the results of the run, by id.
    """

    def declare(function: Any) -> Any:
        _declare(function, Plot(about, title, {"x_label": x_label, "y_label": y_label, "log_y": log_y}, function))
        return function

    return declare
