"""Lists a claim's cases. Of a size with no upper end, it lists a first range."""

from contextlib import suppress

from verify.domains.base import EmptyDomain
from verify.domains.integers import Sizes, is_open_size
from verify.errors import ClaimError
from verify.instances.space import Case, SizeRanges, needs, resolve, resolve_sized
from verify.language.claims import Claim

MAX_CASES = 100_000
FIRST_SIZES = (8, 4, 3, 2)  # how many values each open size takes, if a claim has one of them, two, three, or more
FIRST_ENTRIES = 128  # past this many in an instance, only the least of the open sizes are run
FIRST_SLOW_ENTRIES = 12  # the same for a slow claim, which also counts as having one more open size

Cases = list[tuple[Case, dict[str, int]]]


def cases(claim: Claim, sizes: SizeRanges, promoted: tuple[str, ...] = ()) -> Cases:
    """Each case with its `Sizes`, smallest first. `sizes` replaces declared ranges."""
    found = _listed(claim, sizes, promoted, FIRST_SIZES[-1])
    if unended := [name for name in open_sizes(claim, found) if name not in sizes]:  # now their number is known
        slow = len(open_sizes(claim, found)) > 1 and _has_dependent_domain(claim, found)
        found = _listed(claim, sizes, promoted, FIRST_SIZES[min(len(unended) + slow, len(FIRST_SIZES)) - 1])
        most = FIRST_SLOW_ENTRIES if slow else FIRST_ENTRIES
        found = [(case, size) for case, size in found if _is_affordable(claim, case, unended, most)]
    return sorted(found, key=lambda item: (sum(item[1].values()), *item[1].values()))


def cases_at(claim: Claim, sizes: SizeRanges, promoted: tuple[str, ...], size: dict[str, int]) -> Cases:
    """Those in which some open sizes have these values, where their domains allow it."""
    found = _listed(claim, {**sizes, **{name: (n, n) for name, n in size.items()}}, promoted, FIRST_SIZES[-1])
    return [
        (case, own)
        for case, own in found
        if all(name in own and all(resolve(claim, name, case).constraints(n)) for name, n in size.items())
    ]


def open_sizes(claim: Claim, found: Cases) -> tuple[str, ...]:
    """The sizes that are declared with no upper end, in any of these cases."""
    names = {name for case, size in found for name in size if is_open_size(resolve(claim, name, case))}
    return tuple(name for name in claim.domains if name in names)


def _has_dependent_domain(claim: Claim, found: Cases) -> bool:
    """One that follows a variable that no case fixes, as an orbit of h(f, p) follows f. Only plain runs serve it."""
    fixed = {name for case, _ in found for name in case}
    return any(need not in fixed for name in claim.domains for need in needs(claim, name))


def _is_affordable(claim: Claim, case: Case, unended: list[str], most: int) -> bool:
    """An array of m**n entries outgrows any budget within a few steps."""
    domains = {}
    for name in claim.domains:
        with suppress(EmptyDomain):
            if all(need in case for need in needs(claim, name)):
                domains[name] = resolve(claim, name, case)
    sizes = {name: domain for name, domain in domains.items() if name in unended and isinstance(domain, Sizes)}
    least = all(case[name] == domain.lo for name, domain in sizes.items())
    return least or sum(domain.entries for domain in domains.values()) <= most


def _listed(claim: Claim, sizes: SizeRanges, promoted: tuple[str, ...], first: int) -> Cases:
    """An open size takes its `first` values."""
    found: Cases = [({}, {})]
    for name in claim.domains:
        extended = []
        for case, size in found:
            if not all(need in case for need in needs(claim, name)):
                extended.append((case, size))
                continue
            try:
                domain = resolve_sized(claim, name, case, sizes)
            except EmptyDomain:
                extended.append((case, size))  # `Space` meets it again, and reports a size with no instance
                continue
            if not (domain.structural or name in promoted):
                extended.append((case, size))
                continue
            (knob,) = domain.knobs()
            if is_open_size(domain):
                knob = knob._replace(hi=knob.lo + first - 1)
            if len(extended) + knob.hi - knob.lo >= MAX_CASES:
                raise ClaimError(f"Sizes and Choice make more than {MAX_CASES:,} cases. Use Integers for {name}.")
            for weight in range(knob.lo, knob.hi + 1):
                value = domain.build([weight])
                extended.append((case | {name: value}, size | {name: value} if isinstance(domain, Sizes) else size))
        found = extended
    return found
