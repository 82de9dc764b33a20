"""Bocu's model on spaces small enough to list, for the audit of the paper's steps.

Here points and schemata are spelt as strings, such as "011" and "0*1", and `word` reads one for model.py.
A population `n` and a fitness `f` are vectors over all the points, in numerical order. The expectation
is in a closed form, which needs no sum over pairs of parents.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from .model import STAR, Number, Vector, agrees, by_individual

MUTATIONS = ("spm", "locus")  # the paper's, at one uniform locus; and at each locus independently


def word(text: str) -> Vector:
    return np.array([STAR if symbol == "*" else int(symbol) for symbol in text], dtype=object)


def symbols(alpha: int) -> str:
    return "".join(map(str, range(alpha)))


@cache
def points(alpha: int, L: int) -> tuple[str, ...]:
    """Definition 2.1."""
    return tuple(map("".join, itertools.product(symbols(alpha), repeat=L)))


def schemata(alpha: int, L: int) -> list[str]:
    """Definition 2.6."""
    return list(map("".join, itertools.product(symbols(alpha) + "*", repeat=L)))


@cache
def is_in(x: str, H: str) -> bool:
    return agrees(word(x), word(H)) == 1


@cache
def members(alpha: int, H: str) -> list[int]:
    """The numbers of the points that agree with H."""
    return [i for i, x in enumerate(points(alpha, len(H))) if is_in(x, H)]


def fixed(H: str) -> list[int]:
    """The positions, from 1, that hold a symbol."""
    return [position for position, symbol in enumerate(H, 1) if symbol != "*"]


def printed_order(H: str) -> int:
    """Definition 2.8: the size of the intersection of the alphabet with the symbols of H."""
    return len(set(H) - {"*"})


def representation(alpha: int, n: Vector, H: str) -> Number:
    """Definition 2.9."""
    return sum(n[members(alpha, H)])


def utility(alpha: int, n: Vector, f: Vector, H: str) -> Number:
    """Definition 2.11."""
    inside = members(alpha, H)
    return n[inside] @ f[inside] / representation(alpha, n, H)


def selected(alpha: int, n: Vector, f: Vector, H: str) -> Number:
    """S = R(H) f(H) / f(Omega), with R(H) cancelled and R(Omega) written as M."""
    inside = members(alpha, H)
    return sum(n) * (n[inside] @ f[inside] / (n @ f))


def crossings(x: str, y: str, p_c: Number) -> Iterator[tuple[str, str, Number]]:
    """Definition 2.13: each pair of children, with its probability."""
    yield x, y, 1 - p_c
    for k in range(1, len(x)):
        yield x[:k] + y[k:], y[:k] + x[k:], p_c / (len(x) - 1)


def mutants(alpha: int, x: str, p_m: Number, mutation: str) -> dict[str, Number]:
    """Definition 2.13: each point that x can become, with its probability."""
    L, each = len(x), p_m / (alpha - 1)
    changes = {y: sum(old != new for old, new in zip(x, y)) for y in points(alpha, L)}
    if mutation == "spm":
        return {y: each / L if d else 1 - p_m for y, d in changes.items() if d <= 1}
    by_distance = [each**d * (1 - p_m) ** (L - d) for d in range(L + 1)]
    return {y: by_distance[d] for y, d in changes.items()}


def child_law(alpha: int, L: int, P: Vector, p_c: Number, p_m: Number, mutation: str) -> Vector:
    """The law of a random child, by listing the parents, the cuts and the mutations."""
    space = points(alpha, L)
    crossed, mutated = dict.fromkeys(space, 0), dict.fromkeys(space, 0)
    for (x, P_x), (y, P_y) in itertools.product(zip(space, P), repeat=2):
        for first, second, chance in crossings(x, y, p_c):
            share = P_x * P_y * chance / 2
            crossed[first] += share
            crossed[second] += share
    for x in space:
        for y, chance in mutants(alpha, x, p_m, mutation).items():
            mutated[y] += crossed[x] * chance
    return np.array(list(mutated.values()), dtype=object)


def closed_form(alpha: int, P: Vector, H: str, p_c: Number, p_m: Number, mutation: str) -> Number:
    """The chance that a random child agrees with H, in closed form. P is the law of a parent."""
    L = len(H)
    if mutation == "locus":
        return _X(alpha, P, H, p_c, [p_m] * L)
    unmutated = _X(alpha, P, H, p_c, [0] * L)
    at_one_locus = [
        unmutated if H[l] == "*" else _X(alpha, P, H, p_c, [int(i == l) for i in range(L)]) for l in range(L)
    ]
    return (1 - p_m) * unmutated + p_m / L * sum(at_one_locus)


def _X(alpha: int, P: Vector, H: str, p_c: Number, e: Sequence[Number]) -> Number:
    """That chance when locus i mutates with probability e[i]. A cut takes each side from its own parent."""
    L = len(H)
    heads = (_W(alpha, P, H[:k] + "*" * (L - k), e) for k in range(1, L))
    tails = (_W(alpha, P, "*" * k + H[k:], e) for k in range(1, L))
    return (1 - p_c) * _W(alpha, P, H, e) + p_c / (L - 1) * sum(map(math.prod, zip(heads, tails)))


def _W(alpha: int, P: Vector, H: str, e: Sequence[Number]) -> Number:
    """The chance that one parent agrees with H after mutation."""
    positions = fixed(H)
    if not positions:
        return 1
    total = 0
    for mismatches, group in _by_mismatches(alpha, H).items():
        factors = (e[i - 1] / (alpha - 1) if i in mismatches else 1 - e[i - 1] for i in positions)
        total += math.prod(factors) * sum(P[group])
    return total


@cache
def _by_mismatches(alpha: int, H: str) -> dict[tuple[int, ...], list[int]]:
    """The numbers of the points, grouped by the positions at which they disagree with H."""
    groups = defaultdict(list)
    for number, x in enumerate(points(alpha, len(H))):
        groups[tuple(i for i in fixed(H) if x[i - 1] != H[i - 1])].append(number)
    return groups


def expectation(
    alpha: int,
    n: Vector,
    f: Vector,
    H: str,
    p_c: Number,
    p_m: Number,
    mutation: str,
    selection: Any = by_individual,
) -> Number:
    """E, the expected representation of H in the next generation."""
    return sum(n) * closed_form(alpha, selection(n, f), H, p_c, p_m, mutation)


def next_populations(
    alpha: int, L: int, M: int, P: Vector, p_c: Number, p_m: Number, mutation: str
) -> dict[tuple[int, ...], Number]:
    """The law of the whole next population. For odd M the last pair of parents gives one child."""
    space = points(alpha, L)
    crossed, couples = defaultdict(int), defaultdict(int)
    for (x, P_x), (y, P_y) in itertools.product(zip(space, P), repeat=2):
        for first, second, chance in crossings(x, y, p_c):
            crossed[first, second] += P_x * P_y * chance
    becomes = {x: mutants(alpha, x, p_m, mutation).items() for x in space}
    for (first, second), chance in crossed.items():
        for (x, to_x), (y, to_y) in itertools.product(becomes[first], becomes[second]):
            couples[x, y] += chance * to_x * to_y
    law = {(): 1}
    for size in range(0, M, 2):
        grown = defaultdict(int)
        for (so_far, chance), (couple, more) in itertools.product(law.items(), couples.items()):
            grown[tuple(sorted(so_far + couple[: M - size]))] += chance * more
        law = grown
    return {tuple(map(individuals.count, space)): chance for individuals, chance in law.items()}
