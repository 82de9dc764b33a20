"""Expressions in a, b and c, for what a table of arguments cannot say: operators, attributes and compositions."""

import math
import operator
import statistics

from verify.exact.libraries import analysis


def _lines(text):
    return [part.strip() for line in text.strip().splitlines() for part in line.split("  ") if part.strip()]


SIGNS = "+ - * / // % ** @ << >> & | ^".split()  # noqa: SIM905
RELATIONS = "< <= == != >= >".split()  # noqa: SIM905
OPERATORS = [
    *(f"np.array(a, ndmin=1) {sign} b" for sign in SIGNS + RELATIONS),
    *(f"b {sign} np.array(a, ndmin=1)" for sign in SIGNS + RELATIONS),
    *(f"view = a[...]; view {sign}= b; return view" for sign in SIGNS),
    *(f"a[..., :1] {sign}= b; return a" for sign in SIGNS),
]
ATTRIBUTES = _lines("""
    a.T  a.mT  a.shape  a.ndim  a.size  a.flat  a.flat[::2]  a.real  a.imag  a.device  a.data.shape  a.ctypes is None
    a.dtype == bool  a.dtype != bool  a.dtype == int  a.dtype == 'float64'  a.dtype == object  a.dtype == b.dtype
    a.dtype in (int, float)  np.dtype(int) == a.dtype  a.dtype is np.dtype(float)  {a.dtype} == {np.dtype(int)}
    a.dtype.kind  a.dtype.name  a.dtype.itemsize  a.dtype.type is np.int64  str(a.dtype)  np.dtype(a.dtype).kind
    getattr(a, 'dtype').kind  operator.attrgetter('dtype.kind')(a)  np.issubdtype(a.dtype, np.integer)
    np.issubdtype(a.dtype, np.bool_)  np.zeros(2, dtype=a.dtype)  np.eye(2, 2, 0, a.dtype)  (b > 0).astype(a.dtype)
    a.itemsize  a.nbytes  a.strides  a.base is None  a.flags.owndata
""")
# Uses of what has no row in the table of arguments.
UNRESTRICTED = _lines("""
    np.array2string(np.arange(3))  np.base_repr(a, 3)  np.binary_repr(a)  np.iinfo(np.int8).max  np.isscalar(a)
    np.bool(a)  np.float64('0.25')  np.int8(a)  np.int16(a)  np.int32(a)  np.int64(a)  np.uint8(abs(a))
    np.uint16(abs(a))  np.uint32(abs(a))  np.uint64(abs(a))  np.loadtxt(['1 2.5', '3 4'])
    np.loadtxt(['1,2', '3,4'], dtype=int, delimiter=',', unpack=True)  a.setflags(write=True)
    np.r_[a, b]  np.c_[a, b]
""")
# Each gives a mask, in its own way.
MASKS = _lines("""
    (a > 0)  (a != b)  (a == b)  ~(a < b)  ((a > 0) & (b > 0))  ((a > 0) | (b > 0))  ((a > 0) ^ (b > 0))
    ((a > 0) * (b > 0))  np.less(a, b)  np.logical_or(a, b)  np.logical_not(a)  np.isfinite(a)  np.isin(a, b)
    a.astype(bool)  np.where(a > 0, b > 0, False)  np.maximum(a > 0, b > 0)  np.array([x > 0 for x in a])
    np.concatenate([a > 0, b > 0])[::2]  np.stack([a, b]).all(axis=0)  np.stack([a > 0, b > 0]).max(axis=0)
    np.full(np.shape(a), True)  np.zeros_like(a > 0)  np.triu(a > 0)  np.sort(a > 0)  np.vectorize(lambda x: x > 0)(a)
""")
NUMBERS = _lines("""
    a  (a / 2)  (a * 2 / 2)  np.floor(a)  np.sign(a)  (a > 0).astype(int)  np.where(a > 0, b > 0, 2)
    np.append([], a > 0)  np.zeros(np.shape(a))  np.argsort(a, stable=True)  np.sqrt(np.abs(a * 1))
""")
# What may be done next with x.
STEPS = _lines("""
    x  x + c  c - x  x * c  x @ c  x + x  x * x  x @ x  x / 2  x ** 2  x // 1  x % 2  -x  +x  ~x  np.abs(x)  x & (c > 0)
    x | (c > 0)  x ^ (c > 0)  x ^ 1  x >> 1  x == c  x < x[::-1]  x.sum()  x.sum(axis=0)  sum(x)  x.mean()  x.max()
    x.prod()  x.cumsum()  np.diff(x)  np.dot(x, c)  c[x]  c[:, x]  x[c > 0]  x[0]  x[:0]  np.where(x, c, 0)
    np.where(c > 0, x, x)  np.where(x)  x.astype(int)  x.astype(float) / 2  x.astype(bool)  x.tolist()  list(x)
    x.any()  all(x)  max(x)  sorted(x)  np.unique(x)  x.argmax()  np.count_nonzero(x)  np.append(x, c)  np.outer(x, x)
    x.round()  x.clip(0, 1)  x.real  len(x)  1 in x  c.take(x)  np.delete(c, x)  np.repeat(c, x)
    x.dtype == bool  np.zeros_like(x)  copy.copy(x)  np.pad(x, 1)  np.diag(x)  divmod(x, 2)
""")
STORES = _lines("""
    y = x; y[0] = 2; return y  y = x; y[...] = c > 0; return y  c[x] = 0; return c  c[x] += 1; return c
    y = x; y += 1; return y  y = x; y *= c > 0; return y  y = x; y |= c > 0; return y  y = x; y ^= c > 0; return y
    y = x; y.sort(); return y  y = x; y.fill(1); return y  c[...] = x; return c  y = x; y.flat[0] = True; return y
""")

BUILTINS = _lines("""
    abs(a)  all(a)  any(a)  bool(a)  divmod(a, b)  float('0.25')  int(a)  int('12', 3)  list(a)  tuple(a)  set(a)
    dict(zip(a, b))
    frozenset(a)  max(a)  min(a)  max(a, b)  min(a, b)  max(a, default=b)  min(a, key=abs)  max(a, b, key=abs)
    pow(a, b)  pow(a, b, c)  round(a)  round(a, b)  sorted(a)  sorted(a, reverse=True)  sorted(a, key=abs, reverse=True)
    sum(a)  sum(a, b)  sum(a, start=b)  filter(None, a)  filter(abs, a)  map(abs, a)  map(pow, a, b)  iter(a)
    getattr(a, 'real')  isinstance(a, int)  isinstance(a, bool)  isinstance(a, int | float)  type(a) is int
    id(a) == id(a)
    Fraction(a)  Fraction(a, b)  Fraction('1.5')  Fraction(a).limit_denominator(3)  Fraction.from_float(a)
    Fraction(a).as_integer_ratio()  Fraction(a).numerator  Fraction(a).denominator  Fraction(a).conjugate()
    a.is_integer()  a.bit_length()  len(a)  range(a, b)  enumerate(a)  zip(a, b)  reversed(a)  bin(a)  hex(a)
    f'{a:.1f}'  format(a, '.3f')  np.ravel(a).tolist()[0] in b  a.count(b)  a.index(b)  a.sort()
""")
OPTIONS = _lines("""
    math.prod(a, start=b)  math.hypot(a, b, c)  math.gcd(a, b, c)  math.lcm(a, b)  statistics.fmean(a, weights=b)
    statistics.harmonic_mean(a, weights=b)  statistics.quantiles(a, n=3, method='inclusive')
    statistics.linear_regression(a, b, proportional=True)  statistics.median_low(a)  statistics.median_high(a)
    statistics.mode(a)  statistics.multimode(a)  statistics.NormalDist(a, b).cdf(c)  statistics.NormalDist(a, b).pdf(c)
    statistics.NormalDist(a, b).zscore(c)  (statistics.NormalDist(a, b) * c - statistics.NormalDist()).variance
""")
# All that these modules do with the values that they are given.
TOOLS = _lines("""
    heapq.heapify(a)  heapq.heappush(a, b)  heapq.heappop(a)  heapq.heappushpop(a, b)  heapq.heapreplace(a, b)
    heapq.merge(sorted(a), sorted(b))  heapq.nlargest(2, a, key=abs)  heapq.nsmallest(2, a)
    bisect.bisect_left(sorted(a), b)  bisect.bisect_right(sorted(a), b, key=math.floor)  bisect.insort_left(a, b)
    bisect.insort_right(a, b)  copy.copy(a)  copy.deepcopy(a)  functools.reduce(operator.truediv, a)
    functools.reduce(max, a, b)  functools.partial(pow, a)(b)  sorted(a, key=functools.cmp_to_key(operator.sub))
    itertools.accumulate(a)  itertools.accumulate(a, operator.mul, initial=b)  itertools.count(a * 1, b * 1)
    itertools.compress(a, b)  itertools.takewhile(abs, a)  itertools.dropwhile(abs, a)  itertools.filterfalse(None, a)
    itertools.starmap(pow, zip(a, b))  [(k, list(g)) for k, g in itertools.groupby(a)]  itertools.islice(a, b)
    itertools.repeat(a, b)  itertools.combinations(a, b)  collections.Counter(a).most_common()
    operator.inv(a * 1)  operator.invert(a * 1)  operator.contains(b, np.ravel(a).tolist()[0])
    operator.is_(a, None)  operator.is_not(a, a)
    operator.itemgetter(b)(a)  operator.methodcaller('sum')(a)  operator.call(abs, a)  operator.setitem(a, 0, np.sum(b))
""")
# Where a claim gives 0 and 1 for bools, or does not round as Python does among numpy's integers.
WIDENING = r"\babs\b|\.imag|max|min|statistics|math\.prod|setitem|c\[\.\.\.\] ="
# A claim reads ~True as False, and finds a row in a matrix only if all its entries match. Other tests show that.
OTHERWISE = ("inv", "invert", "contains")
NOT_PLAIN = ("attrgetter", "itemgetter", "methodcaller", "call", "setitem", "is_", "is_not")  # no functions of values


def _calls(module, names):
    return [f"{module.__name__}.{name}(*given)" for name in names if hasattr(module, name)]


STANDARD = [
    *_calls(math, analysis.MATH),
    *_calls(statistics, analysis.STATISTICS),
    *_calls(operator, [name for name in operator.__all__ if name not in NOT_PLAIN + OTHERWISE]),
]
