"""The domains that several of Park's claims share."""

from verify import Array, Integers, Monotone, Orbit, Reals, Simplex, Sizes, Vector, forall

from .model import h

VARIABLES, LETTERS = Sizes(1, 4), Sizes(2, 4)
POSITIVE = "The fitness is positive, which the paper does not ask."  # how each result is amended


def monotone(n, m):
    return Monotone((m,) * n)


def positive(n, m):
    return Array(Reals(gt=0), (m,) * n)


def fully_supported(n, m):
    return Vector(Simplex(m), n)


def any_state(n, m):
    return Vector(Simplex(m, closed=True), n)


def orbits(n, m, f):
    return Orbit(lambda p: h(f, p), fully_supported(n, m))


# The paper's results, at every size. `p[t]` is p(t).
every_state = forall(n=Sizes(1), m=Sizes(2), f=monotone, p=fully_supported)
every_orbit = forall(n=Sizes(1), m=Sizes(2), f=monotone, p=orbits)
every_orbit_middle_letter = forall(n=Sizes(1), m=Sizes(3), f=monotone, p=orbits)
every_time = forall(t=Sizes(0))
every_coordinate = forall(i=lambda n: Integers(0, n - 1))

# The steps of its proofs.
monotone_f = forall(n=VARIABLES, m=LETTERS, f=monotone, p=fully_supported)
monotone_f_any_state = forall(n=VARIABLES, m=LETTERS, f=monotone, p=any_state)
monotone_f_middle_letter = forall(n=VARIABLES, m=Sizes(3, 4), f=monotone, p=fully_supported)
positive_f = forall(n=VARIABLES, m=LETTERS, f=positive, p=any_state)
short_orbits = forall(n=Sizes(1, 3), m=LETTERS, T=Sizes(12, 12), f=monotone, p=fully_supported)


def exactly(size):
    return Sizes(size, size)


def horizon(n, m):
    """The longest transient that is followed to its end. `--size T=1000` follows longer ones."""
    return exactly(1 if m == 2 else 40 if n == 1 and m == 3 else 160)


def long_orbits(letters):
    return forall(m=letters, n=lambda m: Sizes(1, 3 if m < 4 else 2), T=horizon, f=monotone, p=fully_supported)
