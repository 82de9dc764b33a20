"""The picture that goes with Bocu's schema theorem."""

import numpy as np

from verify import Q, Series, plot

from .model import disruption, order
from .schema_theorem import theorem_2_2
from .small_spaces import expectation, points, selected, word


@plot(
    theorem_2_2,
    "The exact expectation and the two bounds",
    x_label="mutation probability $p_m$",
    y_label="expected individuals in H",
)
def expectation_and_bounds():
    """The schema is 11* and the population is 000, 011, 110, 111. The fitness is one more than the point read
    in binary, and $p_c = 1/2$. The printed bound rises with mutation, and soon passes the expectation."""
    H, p_c, rates = "11*", Q(1, 2), [Q(k, 80) for k in range(31)]
    n = np.array([["000", "011", "110", "111"].count(x) for x in points(2, 3)], dtype=object)
    f = np.array([int(x, 2) + 1 for x in points(2, 3)], dtype=object)
    S, a, o = selected(2, n, f, H), disruption(word(H), p_c), order(word(H))
    for mutation, label in ("spm", "single-point mutation"), ("locus", "independent loci"):
        yield Series(f"exact, {label}", rates, [expectation(2, n, f, H, p_c, p_m, mutation) for p_m in rates])
    yield Series("bound as printed", rates, [S * (1 - a + o * p_m) for p_m in rates], style="dashed")
    yield Series("repaired bound", rates, [S * (1 - a - o * p_m) for p_m in rates], style="dashed")
