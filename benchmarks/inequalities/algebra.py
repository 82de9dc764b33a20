"""Forty algebraic inequalities from the literature. A model wrote them and their sources down from memory.

The search was improved after these were first tried. On that first try the algebra prover alone proved 35, which is the
better guide to new problems.
"""

from verify import Reals, assume, claim, forall, sqrt

REAL, POSITIVE, NONNEGATIVE, UNIT = Reals(), Reals(gt=0), Reals(ge=0), Reals(ge=0, le=1)


def cyclic(term, a, b, c):
    return term(a, b, c) + term(b, c, a) + term(c, a, b)


@claim(source="Schur's inequality with exponent 2, for all reals")
@forall(a=REAL, b=REAL, c=REAL)
def schur_4(a, b, c):
    return cyclic(lambda a, b, c: a**2 * (a - b) * (a - c), a, b, c) >= 0


@claim(source="Schur's inequality with exponent 1/2")
@forall(a=NONNEGATIVE, b=NONNEGATIVE, c=NONNEGATIVE)
def schur_half(a, b, c):
    return cyclic(lambda a, b, c: sqrt(a) * (a - b) * (a - c), a, b, c) >= 0


@claim(source="Cîrtoaje's (Vasc's) inequality, 1992")
@forall(a=REAL, b=REAL, c=REAL)
def vasc(a, b, c):
    return (a**2 + b**2 + c**2) ** 2 >= 3 * (a**3 * b + b**3 * c + c**3 * a)


@claim(source="Muirhead's inequality for (5, 2, 0) and (3, 3, 1)")
@forall(a=NONNEGATIVE, b=NONNEGATIVE, c=NONNEGATIVE)
def muirhead(a, b, c):
    return cyclic(lambda a, b, c: a**5 * (b**2 + c**2), a, b, c) >= 2 * cyclic(lambda a, b, c: a**3 * b**3 * c, a, b, c)


@claim(source="Motzkin's polynomial, 1967")
@forall(x=REAL, y=REAL)
def motzkin(x, y):
    return x**4 * y**2 + x**2 * y**4 + 1 >= 3 * x**2 * y**2


@claim(source="Robinson's polynomial, 1973")
@forall(a=REAL, b=REAL, c=REAL)
def robinson(a, b, c):
    return cyclic(lambda a, b, c: a**6 - a**4 * (b**2 + c**2), a, b, c) + 3 * (a * b * c) ** 2 >= 0


@claim(source="Choi and Lam's quartic, 1977")
@forall(a=REAL, b=REAL, c=REAL, d=REAL)
def choi_lam(a, b, c, d):
    return d**4 + (a * b) ** 2 + (b * c) ** 2 + (c * a) ** 2 >= 4 * a * b * c * d


@claim(source="Iran, 1996")
@forall(a=POSITIVE, b=POSITIVE, c=POSITIVE)
def iran_1996(a, b, c):
    return (a * b + b * c + c * a) * cyclic(lambda a, b, c: 1 / (a + b) ** 2, a, b, c) >= 9 / 4


@claim(source="IMO 1964, problem 2")
@forall(a=POSITIVE, b=POSITIVE, c=POSITIVE)
def imo_1964(a, b, c):
    assume(a + b > c)
    assume(b + c > a)
    assume(c + a > b)
    return cyclic(lambda a, b, c: a**2 * (b + c - a), a, b, c) <= 3 * a * b * c


@claim(source="IMO 1983, problem 6")
@forall(a=POSITIVE, b=POSITIVE, c=POSITIVE)
def imo_1983(a, b, c):
    assume(a + b > c)
    assume(b + c > a)
    assume(c + a > b)
    return cyclic(lambda a, b, c: a**2 * b * (a - b), a, b, c) >= 0


@claim(source="IMO 1984, problem 1")
@forall(a=NONNEGATIVE, b=NONNEGATIVE, c=NONNEGATIVE)
def imo_1984(a, b, c):
    assume(a + b + c == 1)
    return 0 <= a * b + b * c + c * a - 2 * a * b * c <= 7 / 27


@claim(source="IMO 2005, problem 3")
@forall(a=POSITIVE, b=POSITIVE, c=POSITIVE)
def imo_2005(a, b, c):
    assume(a * b * c >= 1)
    return cyclic(lambda a, b, c: (a**5 - a**2) / (a**5 + b**2 + c**2), a, b, c) >= 0


@claim(source="IMO 2008, problem 2")
@forall(a=REAL, b=REAL, c=REAL)
def imo_2008(a, b, c):
    assume(a * b * c == 1)
    assume(a != 1)
    assume(b != 1)
    assume(c != 1)
    return cyclic(lambda a, b, c: a**2 / (a - 1) ** 2, a, b, c) >= 1


@claim(source="IMO 1974, problem 5")
@forall(a=POSITIVE, b=POSITIVE, c=POSITIVE, d=POSITIVE)
def imo_1974(a, b, c, d):
    return 1 < a / (a + b + d) + b / (a + b + c) + c / (b + c + d) + d / (a + c + d) < 2


@claim(source="USAMO 1980, problem 5")
@forall(a=UNIT, b=UNIT, c=UNIT)
def usamo_1980(a, b, c):
    return cyclic(lambda a, b, c: a / (b + c + 1), a, b, c) + (1 - a) * (1 - b) * (1 - c) <= 1


@claim(source="USAMO 2001, problem 3")
@forall(a=NONNEGATIVE, b=NONNEGATIVE, c=NONNEGATIVE)
def usamo_2001(a, b, c):
    assume(a**2 + b**2 + c**2 + a * b * c == 4)
    return a * b + b * c + c * a - a * b * c <= 2


@claim(source="APMO 2004, problem 5")
@forall(a=POSITIVE, b=POSITIVE, c=POSITIVE)
def apmo_2004(a, b, c):
    return (a**2 + 2) * (b**2 + 2) * (c**2 + 2) >= 9 * (a * b + b * c + c * a)


@claim(source="Canada 1999, problem 5")
@forall(a=NONNEGATIVE, b=NONNEGATIVE, c=NONNEGATIVE)
def canada_1999(a, b, c):
    assume(a + b + c == 1)
    return a**2 * b + b**2 * c + c**2 * a <= 4 / 27


@claim(source="Vietnam, 2002")
@forall(a=REAL, b=REAL, c=REAL)
def vietnam_2002(a, b, c):
    assume(a**2 + b**2 + c**2 == 9)
    return 2 * (a + b + c) - a * b * c <= 10


@claim(source="Vietnam, 1996")
@forall(a=NONNEGATIVE, b=NONNEGATIVE, c=NONNEGATIVE)
def vietnam_1996(a, b, c):
    assume(a * b + b * c + c * a + a * b * c == 4)
    return a + b + c >= a * b + b * c + c * a


@claim(source="Turkevici's inequality")
@forall(a=POSITIVE, b=POSITIVE, c=POSITIVE, d=POSITIVE)
def turkevici(a, b, c, d):
    return (
        a**4 + b**4 + c**4 + d**4 + 2 * a * b * c * d
        >= (a * b) ** 2 + (a * c) ** 2 + (a * d) ** 2 + (b * c) ** 2 + (b * d) ** 2 + (c * d) ** 2
    )


@claim(source="China, team selection, 2005")
@forall(a=POSITIVE, b=POSITIVE, c=POSITIVE, d=POSITIVE)
def china_2005(a, b, c, d):
    assume(a * b * c * d == 1)
    return sum(1 / (1 + x) ** 2 for x in (a, b, c, d)) >= 1


@claim(source="Shapiro's inequality at n = 5")
@forall(a=POSITIVE, b=POSITIVE, c=POSITIVE, d=POSITIVE, e=POSITIVE)
def shapiro_5(a, b, c, d, e):
    return a / (b + c) + b / (c + d) + c / (d + e) + d / (e + a) + e / (a + b) >= 5 / 2


@claim(source="Hlawka's inequality on the line")
@forall(a=REAL, b=REAL, c=REAL)
def hlawka(a, b, c):
    return abs(a + b) + abs(b + c) + abs(c + a) <= abs(a) + abs(b) + abs(c) + abs(a + b + c)


@claim(source="Kantorovich's inequality on two points")
@forall(p=UNIT, m=POSITIVE, M=POSITIVE)
def kantorovich(p, m, M):
    return (p * m + (1 - p) * M) * (p / m + (1 - p) / M) <= (m + M) ** 2 / (4 * m * M)


@claim(source="The rate of gradient descent with step 2/(m + L), in Nesterov's Introductory Lectures")
@forall(m=POSITIVE, L=POSITIVE, k=POSITIVE)
def gradient_rate(m, L, k):
    assume(m <= k)
    assume(k <= L)
    return abs(1 - 2 * k / (m + L)) <= (L - m) / (L + m)


@claim(source="APMO 1998, problem 3")
@forall(a=POSITIVE, b=POSITIVE, c=POSITIVE)
def apmo_1998(a, b, c):
    return (1 + a / b) * (1 + b / c) * (1 + c / a) >= 2 * (1 + (a + b + c) / (a * b * c) ** (1 / 3))


@claim(source="APMO 2002, problem 4")
@forall(a=POSITIVE, b=POSITIVE, c=POSITIVE)
def apmo_2002(a, b, c):
    assume(1 / a + 1 / b + 1 / c == 1)
    return cyclic(lambda a, b, c: sqrt(a + b * c), a, b, c) >= sqrt(a * b * c) + sqrt(a) + sqrt(b) + sqrt(c)


@claim(source="APMO 2005, problem 2")
@forall(a=POSITIVE, b=POSITIVE, c=POSITIVE)
def apmo_2005(a, b, c):
    assume(a * b * c == 8)
    return cyclic(lambda a, b, c: a**2 / sqrt((1 + a**3) * (1 + b**3)), a, b, c) >= 4 / 3


@claim(source="APMO 2007, problem 4")
@forall(a=POSITIVE, b=POSITIVE, c=POSITIVE)
def apmo_2007(a, b, c):
    assume(sqrt(a) + sqrt(b) + sqrt(c) == 1)
    return cyclic(lambda a, b, c: (a**2 + b * c) / sqrt(2 * a**2 * (b + c)), a, b, c) >= 1


@claim(source="Iran, 1998")
@forall(a=Reals(gt=1), b=Reals(gt=1), c=Reals(gt=1))
def iran_1998(a, b, c):
    assume(1 / a + 1 / b + 1 / c == 2)
    return sqrt(a + b + c) >= sqrt(a - 1) + sqrt(b - 1) + sqrt(c - 1)


@claim(source="Korea, 1998")
@forall(a=POSITIVE, b=POSITIVE, c=POSITIVE)
def korea_1998(a, b, c):
    assume(a + b + c == a * b * c)
    return cyclic(lambda a, b, c: 1 / sqrt(1 + a**2), a, b, c) <= 3 / 2


@claim(source="Russia, 2002")
@forall(a=POSITIVE, b=POSITIVE, c=POSITIVE)
def russia_2002(a, b, c):
    assume(a + b + c == 3)
    return sqrt(a) + sqrt(b) + sqrt(c) >= a * b + b * c + c * a


@claim(source="Macedonia, 1995")
@forall(a=POSITIVE, b=POSITIVE, c=POSITIVE)
def macedonia_1995(a, b, c):
    return cyclic(lambda a, b, c: sqrt(a / (b + c)), a, b, c) > 2


@claim(source="Cîrtoaje's cyclic sum of roots")
@forall(a=POSITIVE, b=POSITIVE, c=POSITIVE)
def cirtoaje_roots(a, b, c):
    return cyclic(lambda a, b, c: sqrt(2 * a / (a + b)), a, b, c) <= 3


@claim(source="Jack Garfunkel's inequality")
@forall(a=POSITIVE, b=POSITIVE, c=POSITIVE)
def garfunkel(a, b, c):
    return cyclic(lambda a, b, c: a / sqrt(a + b), a, b, c) <= 5 / 4 * sqrt(a + b + c)


@claim(source="Weitzenböck's inequality; IMO 1961, problem 2")
@forall(a=POSITIVE, b=POSITIVE, c=POSITIVE)
def weitzenboeck(a, b, c):
    assume(a + b > c)
    assume(b + c > a)
    assume(c + a > b)
    return a**2 + b**2 + c**2 >= sqrt(3 * (a + b + c) * (a + b - c) * (b + c - a) * (c + a - b))


@claim(source="Minkowski's inequality in the plane")
@forall(a=REAL, b=REAL, c=REAL, d=REAL)
def minkowski(a, b, c, d):
    return sqrt((a + c) ** 2 + (b + d) ** 2) <= sqrt(a**2 + b**2) + sqrt(c**2 + d**2)


@claim(source="Carlson's inequality, 1970")
@forall(a=POSITIVE, b=POSITIVE, c=POSITIVE)
def carlson(a, b, c):
    return ((a + b) * (b + c) * (c + a) / 8) ** (1 / 3) >= sqrt((a * b + b * c + c * a) / 3)


@claim(source="Le Cam's bound on total variation by the Hellinger distance, on two points")
@forall(p=UNIT, q=UNIT)
def hellinger(p, q):
    return (p - q) ** 2 <= 1 - (sqrt(p * q) + sqrt((1 - p) * (1 - q))) ** 2
