"""Finds a claim by its id, and the steps that its proof uses. The claims load in this process."""

from dataclasses import dataclass

from verify.domains.base import Domain, EmptyDomain
from verify.domains.strategies import Strategy
from verify.errors import ClaimError, UsageError
from verify.explorer.deadline import paused
from verify.instances.evaluate import Run, evaluate
from verify.instances.space import Point, decode, resolve_sized
from verify.instances.witness import confirm, problem
from verify.language.claims import Claim
from verify.loading.addresses import Address, declaration
from verify.loading.collect import Collection, collect, nearest, places_beside
from verify.names import function_of, with_python_name
from verify.pool.pools import local_pool
from verify.results import ClaimResult, Example, Settings, Values


@dataclass(frozen=True)
class Loaded:
    """One claim, ready to run."""

    address: Address
    declared: ClaimResult  # with no verdict
    settings: Settings

    @property
    def id(self) -> str:
        return self.declared.id

    @property
    def claim(self) -> Claim:
        Strategy.seed = self.settings.seed
        return declaration(self.address)

    def domain(self, name: str, values: Point) -> Domain:
        """Raises EmptyDomain, also where the domain's own code cannot take these values."""
        claim = self.claim
        try:
            return resolve_sized(claim, name, values, self.settings.sizes)
        except UsageError:  # EmptyDomain is one
            raise
        except ClaimError as error:
            raise UsageError(f"In {claim.name}, the domain of {name}: {error}") from None
        except Exception as error:
            raise EmptyDomain(f"its domain raised {problem(error, claim).message}") from None

    def decode(self, stored: Values) -> Point:
        return decode(self.claim, stored, self.settings.sizes)

    def confirm(self, stored: Values) -> Example:
        """Raises OutsideDomain."""
        return Example(stored, confirm(self.claim, stored, self.settings.sizes))

    def run(self, stored: Values) -> Run:
        """A run whose comparisons keep their sides."""
        return evaluate(self.claim, lambda: self.decode(stored), detailed=True)

    def check(self, jobs: int | None, timeout: float | None) -> ClaimResult:
        from verify.checking import examine  # a stored witness needs no engine

        with paused(), local_pool(jobs) as pool:
            run = examine(pool, Collection([(self.address, self.declared)]), self.settings, timeout, plots=False)
        if run.interrupted:
            raise KeyboardInterrupt
        return run.results.claims[0]


class Catalogue:
    def __init__(self, collection: Collection, settings: Settings) -> None:
        self.settings = settings
        self.claims: dict[str, Loaded] = {}
        self._live: dict[str, Claim] = {}  # those given as objects, which may have no file
        self._add(collection)

    @classmethod
    def under(cls, paths: list[str], papers: bool, settings: Settings, typed: Settings) -> "Catalogue":
        """`typed` are the settings that the user gave, whose sizes must name a variable."""
        return cls(collect(paths or [], papers, typed), settings)

    @classmethod
    def around(cls, claim: Claim, settings: Settings) -> "Catalogue":
        """Of this claim alone, loaded again with exact numbers."""
        catalogue = cls(Collection(), settings)
        catalogue._add_live(claim, settings)
        return catalogue

    def _add_live(self, claim: Claim, settings: Settings) -> None:
        from verify.checking import collect_one

        with local_pool(1) as pool:
            collection = collect_one(pool, claim, settings)
        self._add(collection)
        self._live |= {declared.id: claim for _, declared in collection.claims}

    def _add(self, collection: Collection) -> None:
        for address, declared in collection.claims:
            self.claims.setdefault(declared.id, Loaded(address, declared, self.settings))

    def find(self, wanted: str) -> Loaded:
        """By its id, or by its function's name where only one claim has that."""
        wanted = with_python_name(wanted)
        named = [wanted] if wanted in self.claims else [i for i in self.claims if function_of(i) == wanted]
        if len(named) > 1:
            raise UsageError(f"Several claims are called {wanted}. Give one of these ids: {', '.join(named)}.")
        if not named:
            hint = nearest(wanted, list(self.claims)) or f" The ids look like {next(iter(self.claims))}."
            raise UsageError(f"There is no claim {wanted}.{hint}")
        return self.claims[named[0]]

    def steps(self, loaded: Loaded) -> list[Loaded]:
        """All that the claim rests on, premises first."""
        ordered: dict[str, Loaded] = {}
        path = [(loaded, iter(loaded.declared.uses))]
        while path:
            user, uses = path[-1]
            identity = next(uses, None)
            if identity is None:
                ordered[user.id] = path.pop()[0]
            elif any(identity == earlier.id for earlier, _ in path):
                raise UsageError(f"The proof is circular: {identity} rests on itself, by way of {user.id}.")
            elif identity not in ordered:
                step = self._beside(user, identity)
                path.append((step, iter(step.declared.uses)))
        return list(ordered.values())[:-1]

    def _beside(self, user: Loaded, identity: str) -> Loaded:
        """One file may be explored alone although its steps are in others."""
        if identity not in self.claims and user.id in self._live and user.address.root.origins:
            live = self._live[user.id]
            named = live.uses[user.declared.uses.index(identity)]
            step = live.namespace.get(function_of(named)) if isinstance(named, str) else named
            if isinstance(step, Claim):
                self._add_live(step, Settings())
        if identity not in self.claims and (places := places_beside(user.address, identity)):
            self._add(collect(list(map(str, places)), False, Settings()))
        if identity not in self.claims:
            raise UsageError(f"{user.id} uses {identity}, which is not among these claims. Give its PATH too.")
        return self.claims[identity]
