"""What to write in place of a function that is refused."""

from typing import Any

from verify.language.equality import SYMBOLIC

GENERAL = (
    "Write it yourself in the claim file. If it gives integers or fractions, and never floats, you may instead pass it "
    "through verify's trusted(...), which the verdict then names."
)
UNSEEDED = (
    "It draws with no seed, so two runs would differ. Declare a variable with forall, and verify chooses its values; "
    "or draw from random.Random(0)."
)
BY_NAME = {
    "isclose allclose approx assert_allclose": "A claim has no tolerance: compare with == or <=, which are exact.",
    "eigh eig": "Eigenvectors have no exact form. For the eigenvalues alone, write np.linalg.eigvals(a).",
    "complex": "There are no exact complex numbers: work with real and imaginary parts.",
    "Decimal": "It rounds. Write the number as it is, or use Q.",
    "matrix asmatrix view": "Use np.array, with @ and matrix_power.",
    "fmpz_series fmpq_series nmod_series": "A series is cut off after a few terms. Use a polynomial, modulo x**n.",
    "Matrix MutableDenseMatrix": "Use np.array, with @ and np.linalg; or flint.fmpq_mat.",
    "Permutation PermutationGroup": "Use it inside a function marked @trusted that returns numbers or lists.",
    "motzkin": "sympy counts from 1. Write sum(math.comb(n, 2 * k) * sympy.catalan(k) for k in range(n // 2 + 1)).",
    "is_fermat_pseudoprime is_euler_pseudoprime is_euler_jacobi_pseudoprime": (
        "sympy counts the primes among them. Write the congruence with pow(a, k, n), and use sympy.isprime."
    ),
    "complex_roots real_roots": "They round. Use the factors, or the eigenvalues of a symmetric matrix.",
    "minimum_weight_full_matching": "It rounds the weights. Use nx.min_weight_matching.",
    "numerical_node_match numerical_edge_match": "It has a tolerance. Use the categorical match, which is exact.",
    "lstsq": "It rounds. Write np.linalg.pinv(a) @ b.",
    "poly1d Polynomial": "Use a list of coefficients with np.polyval, np.polymul and their kin; or flint.fmpq_poly.",
    "digitize": "Use np.searchsorted.",
    "singledispatchmethod": "Use functools.singledispatch, or isinstance.",
    "vecdot vector_norm matrix_norm trace": "Use @, np.linalg.norm or np.trace.",
    "tobytes": "For a key, write tuple(a.flat).",
    "eval exec compile": "Text is not rewritten to be exact. Write it as a function.",
}
BY_PACKAGE = {"sympy": SYMBOLIC, "cmath": BY_NAME["complex"], "time": "A claim must not depend on the time."}


def draws_unseeded(function: Any) -> bool:
    """sympy and flint draw from hidden sources, in functions such as randprime, randtest and random_element."""
    return getattr(function, "__name__", "").startswith("rand")


def advice(function: Any, home: str) -> str:
    if home.startswith(("sympy", "flint")) and draws_unseeded(function):
        return UNSEEDED
    for names, sentence in BY_NAME.items():
        if getattr(function, "__name__", None) in names.split():
            return sentence
    if home.startswith(("sympy.ntheory", "sympy.utilities")):  # these make no expressions
        return GENERAL
    return BY_PACKAGE.get(home.partition(".")[0], GENERAL)
