"""Inequalities from the literature with exp, log, powers and trigonometry. All are true.

    verify check benchmarks/inequalities/analysis.py

A model wrote the statements and their attributions from memory, and they have not been compared with the originals.

The search was developed on 80 of MetiTarski's problems, and found proofs of 79. Called directly, it then proved 39 of
these 40 at the first try, and 40 of 50 others with more variables and more periodic functions.
"""

from verify import (
    Integers,
    Reals,
    asin,
    assume,
    atan,
    claim,
    cos,
    cosh,
    e,
    exp,
    forall,
    log,
    pi,
    sin,
    sinh,
    sqrt,
    tan,
    tanh,
    xlogy,
)

POSITIVE, NONNEGATIVE, UNIT, OPEN_UNIT = Reals(gt=0), Reals(ge=0), Reals(ge=0, le=1), Reals(gt=0, lt=1)


@claim
@forall(x=NONNEGATIVE)
def jordan(x):
    """Jordan's inequality."""
    assume(x <= pi / 2)
    return sin(x) >= 2 * x / pi


@claim
@forall(x=NONNEGATIVE)
def kober(x):
    """Kober's upper bound."""
    assume(x <= pi / 2)
    return cos(x) <= 1 - x**2 / pi


@claim
@forall(x=POSITIVE)
def redheffer(x):
    """Redheffer's inequality."""
    return sin(x) / x >= (pi**2 - x**2) / (pi**2 + x**2)


@claim
@forall(x=POSITIVE)
def cusa(x):
    """Cusa and Huygens."""
    assume(x < pi / 2)
    return sin(x) / x < (2 + cos(x)) / 3


@claim
@forall(x=POSITIVE)
def huygens(x):
    """Huygens's inequality."""
    assume(x < pi / 2)
    return 2 * sin(x) + tan(x) > 3 * x


@claim
@forall(x=POSITIVE)
def wilker(x):
    """Wilker's inequality."""
    assume(x < pi / 2)
    return (sin(x) / x) ** 2 + tan(x) / x > 2


@claim
@forall(x=POSITIVE)
def wilker_sharp(x):
    """Sumner, Jagers, Vowe and Anglesio."""
    assume(x < pi / 2)
    return (sin(x) / x) ** 2 + tan(x) / x < 2 + 8 * x**3 * tan(x) / 45


@claim
@forall(x=POSITIVE)
def adamovic(x):
    """Mitrinović and Adamović."""
    assume(x < pi / 2)
    return (sin(x) / x) ** 3 > cos(x)


@claim
@forall(x=POSITIVE)
def becker_stark(x):
    """Becker and Stark, the lower bound."""
    assume(x < pi / 2)
    return tan(x) / x > 8 / (pi**2 - 4 * x**2)


@claim
@forall(x=POSITIVE)
def lazarevic(x):
    """Lazarević's inequality."""
    return (sinh(x) / x) ** 3 > cosh(x)


@claim
@forall(x=POSITIVE)
def hyperbolic_wilker(x):
    """Zhu's hyperbolic form of Wilker's inequality."""
    return (sinh(x) / x) ** 2 + tanh(x) / x > 2


@claim
@forall(x=POSITIVE)
def shafer(x):
    """Shafer's bound on the arctangent."""
    return atan(x) > 3 * x / (1 + 2 * sqrt(1 + x**2))


@claim
@forall(x=UNIT)
def shafer_fink(x):
    """Shafer and Fink, the lower bound."""
    return asin(x) >= 3 * x / (2 + sqrt(1 - x**2))


@claim
@forall(x=UNIT)
def fink(x):
    """Shafer and Fink, the upper bound."""
    return asin(x) <= pi * x / (2 + sqrt(1 - x**2))


@claim
@forall(x=NONNEGATIVE)
def topsoe_pade(x):
    """Topsøe, Some bounds for the logarithmic function."""
    return log(1 + x) <= x * (6 + x) / (6 + 4 * x)


@claim
@forall(p=OPEN_UNIT)
def topsoe_entropy(p):
    """Topsøe, Bounds for entropy and divergence: the upper bound."""
    return -p * log(p) - (1 - p) * log(1 - p) <= log(p) * log(1 - p) / log(2)


@claim
@forall(p=UNIT)
def entropy_parabola(p):
    """Topsøe, the same: a lower bound."""
    return -xlogy(p, p) - xlogy(1 - p, 1 - p) >= 4 * log(2) * p * (1 - p)


@claim
@forall(p=UNIT)
def entropy_root(p):
    """Lin's bound by the geometric mean."""
    return -xlogy(p, p) - xlogy(1 - p, 1 - p) <= 2 * log(2) * sqrt(p * (1 - p))


@claim
@forall(x=Reals(gt=1))
def karamata(x):
    """Karamata, in Mitrinović's Analytic Inequalities."""
    return log(x) / (x - 1) <= (1 + x ** (1 / 3)) / (x + x ** (1 / 3))


@claim
@forall(a=POSITIVE, b=POSITIVE)
def logarithmic_mean(a, b):
    """Carlson's bound on the logarithmic mean."""
    assume(a < b)
    return (b - a) / (log(b) - log(a)) < (2 * sqrt(a * b) + (a + b) / 2) / 3


@claim
@forall(a=POSITIVE, b=POSITIVE)
def identric_mean(a, b):
    """Stolarsky: the identric mean is below the arithmetic one."""
    assume(a < b)
    return exp((b * log(b) - a * log(a)) / (b - a) - 1) < (a + b) / 2


@claim
@forall(d=NONNEGATIVE)
def chernoff_upper(d):
    """The upper tail of Chernoff's bound."""
    return exp(d) / (1 + d) ** (1 + d) <= exp(-(d**2) / (2 + d))


@claim
@forall(d=Reals(ge=0, lt=1))
def chernoff_lower(d):
    """The lower tail of Chernoff's bound."""
    return exp(-d) / (1 - d) ** (1 - d) <= exp(-(d**2) / 2)


@claim
@forall(u=NONNEGATIVE)
def bennett(u):
    """From Bennett's inequality to Bernstein's."""
    return (1 + u) * log(1 + u) - u >= u**2 / (2 + 2 * u / 3)


@claim
@forall(t=POSITIVE, x=Reals(le=1))
def bennett_moment(t, x):
    """The step in the proof of Bennett's inequality."""
    return exp(t * x) <= 1 + t * x + x**2 * (exp(t) - 1 - t)


@claim
@forall(t=Reals(ge=0, lt=1))
def sub_gamma(t):
    """Boucheron, Lugosi and Massart, Concentration Inequalities."""
    return -log(1 - t) - t <= t**2 / (2 * (1 - t))


@claim
@forall(p=OPEN_UNIT, q=OPEN_UNIT)
def bretagnolle_huber(p, q):
    """Bretagnolle and Huber, on two points."""
    return (p - q) ** 2 <= 1 - exp(-p * log(p / q) - (1 - p) * log((1 - p) / (1 - q)))


@claim
@forall(p=OPEN_UNIT, q=OPEN_UNIT)
def chi_square(p, q):
    """Divergence is below chi-square: Tsybakov, Nonparametric Estimation."""
    return p * log(p / q) + (1 - p) * log((1 - p) / (1 - q)) <= (p - q) ** 2 / (q * (1 - q))


@claim
@forall(p=OPEN_UNIT, q=OPEN_UNIT)
def okamoto(p, q):
    """Okamoto's bound on the divergence."""
    assume(p <= q)
    return p * log(p / q) + (1 - p) * log((1 - p) / (1 - q)) >= (p - q) ** 2 / (2 * q)


@claim
@forall(a=POSITIVE, b=POSITIVE, c=POSITIVE, d=POSITIVE)
def log_sum(a, b, c, d):
    """The log sum inequality: Cover and Thomas."""
    return a * log(a / c) + b * log(b / d) >= (a + b) * log((a + b) / (c + d))


@claim
@forall(a=POSITIVE, b=POSITIVE, p=Reals(gt=1))
def young(a, b, p):
    """Young's inequality."""
    q = p / (p - 1)
    return a * b <= a**p / p + b**q / q


@claim
@forall(x=Reals(ge=-1), r=Reals(ge=1))
def bernoulli(x, r):
    """Bernoulli's inequality."""
    return (1 + x) ** r >= 1 + r * x


@claim
@forall(a=POSITIVE, b=POSITIVE, t=UNIT)
def weighted_means(a, b, t):
    """Weighted means: Hardy, Littlewood and Pólya."""
    return a**t * b ** (1 - t) <= t * a + (1 - t) * b


@claim
@forall(n=Integers(1))
def polya_szego(n):
    """Pólya and Szegő, Problems and Theorems in Analysis."""
    return e - (1 + 1 / n) ** n < e / (2 * n + 1)


@claim
@forall(x=POSITIVE)
def steiner(x):
    """Steiner's problem."""
    return x ** (1 / x) <= exp(1 / e)


@claim
@forall(n=Reals(ge=1))
def robbins(n):
    """The step in Robbins's form of Stirling's formula."""
    return (n + 1 / 2) * log(1 + 1 / n) - 1 < 1 / (12 * n) - 1 / (12 * (n + 1))


@claim
@forall(p=UNIT, n=Integers(1))
def amplification(p, n):
    """Badkobeh, Lehre and Sudholt: one success in n trials."""
    return 1 - (1 - p) ** n >= p * n / (1 + p * n)


@claim
@forall(b=Reals(gt=0, le=1), x=UNIT)
def hedge(b, x):
    """Freund and Schapire's analysis of Hedge."""
    return b**x <= 1 - (1 - b) * x


@claim
@forall(x=Reals(), y=Reals())
def logistic_smoothness(x, y):
    """The logistic loss is smooth: Böhning and Lindsay."""
    return log(1 + exp(y)) <= log(1 + exp(x)) + (y - x) / (1 + exp(-x)) + (y - x) ** 2 / 8


@claim
@forall(x=Reals(ge=-1, le=1))
def gross(x):
    """Gross's logarithmic Sobolev inequality on two points."""
    a, b = (1 + x) ** 2, (1 - x) ** 2
    return (xlogy(a, a) + xlogy(b, b)) / 2 - xlogy(1 + x**2, 1 + x**2) <= 2 * x**2
