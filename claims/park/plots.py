"""The pictures that go with Park's claims."""

import random

import numpy as np

from verify import Q, Series, plot

from .additions import sharp_constant, sharp_factor, sharp_lipschitz
from .constants import overall_constants
from .lipschitz import K_2, prop_1
from .model import coordinates, distance, orbit, sampled_generation
from .transient import theorem_2


@plot(theorem_2, "An orbit and the two rates", x_label="generation t", y_label="distance to $p^*$", log_y=True)
def orbit_and_rates():
    """The fitness is $1 + x_1 + x_2$ on the letters 0, 1, 2, from a uniform start. Theorem 2's rate is drawn
    from $t = 0$, although the paper claims it only after the transient. A sampled run ends where it
    reaches $p^*$, and levels off if it loses a best letter."""
    f = np.array([[1 + x + y for y in range(3)] for x in range(3)], dtype=object)
    p, times = np.full((2, 3), Q(1, 3)), range(41)
    c, _ = overall_constants(f, p)
    factor = max(sharp_factor(x) for x in coordinates(f, p))
    odds = [distance(p) / (1 - distance(p)) * factor**t for t in times]
    yield Series("the orbit of $h$", times, [distance(state) for state in orbit(f, p, times[-1])])
    yield Series("Theorem 2's rate", times, [distance(p) * (1 - c) ** t for t in times], style="dashed")
    yield Series("our rate, free of the start", times, [r / (1 + r) for r in odds], style="dashed")
    source = random.Random(0)
    for N in 10, 100, 1000:
        state, distances = p, []
        while distance(state) > 0 and len(distances) < len(times):
            distances.append(distance(state))
            state = sampled_generation(f, state, N, source)
        yield Series(f"samples of {N}", range(len(distances)), distances, style="faint")


@plot(prop_1, "Lipschitz constants by size", x_label="variables n", y_label="slope of h", log_y=True)
def constants_and_slopes(results):
    """Two letters, and a fitness whose greatest value is twice its least. Each slope found is a constant that
    the search refuted with a witness, so the best constant is at least this. Ours is that of `park.sharp_lipschitz`."""
    sizes, R = range(1, 5), 2
    yield Series("the paper's $K_2$", sizes, [K_2(n, 2, R) for n in sizes])
    yield Series("our constant, only tested", sizes, [sharp_constant(n, 2, R) for n in sizes], style="dashed")
    found = results["park.prop_1_best"].best if "park.prop_1_best" in results else []
    slopes = {b.size["n"]: Q(b.fails.value) for best in found for b in best.brackets if b.fails and b.size["m"] == 2}
    if slopes:
        yield Series("largest slope found", slopes.keys(), slopes.values(), style="points")


@plot(
    sharp_lipschitz,
    "How much of each bound is used",
    x_label="variables n",
    y_label="left side over right side",
    log_y=True,
)
def share_of_each_bound(results):
    """The largest ratio of the two sides that the search reached, among the instances and sizes that it tried.
    A ratio of 1 means that the bound is attained. A constant fitness already attains ours, so the plot of
    constants by size, where the greatest fitness is twice the least, is the harder test of it."""
    for label, name in ("the paper's $K_2$", "park.prop_1"), ("our constant, only tested", "park.sharp_lipschitz"):
        largest = {}
        for part in results[name].parts if name in results else []:
            for slack in part.slack:
                if slack.ratio is not None:
                    n = slack.size["n"]
                    largest[n] = max(largest.get(n, 0), Q(slack.ratio))
        if largest:
            yield Series(label, sorted(largest), [largest[n] for n in sorted(largest)])
