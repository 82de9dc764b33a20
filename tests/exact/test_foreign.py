"""Values and habits from outside the language: own operators, flint, equality, text, caches and hidden state."""

import pytest

from verify.instances.evaluate import evaluate

HEAD = "import flint, statistics, sympy\nimport networkx as nx\n"
RESIDUE = "class F(int):\n    def __add__(a, b):\n        return F((int(a) + int(b)) % 7)\n"
HOLDS = [
    "return (flint.fmpz_mat([[3, 1], [0, 1]]) / 2).det() == 3 / 4",
    "return [(kind([[2, 1], [0, 1]]) ** -2)[0, 1] == -3 / 4 for kind in (flint.fmpz_mat, flint.fmpq_mat)]",
    "return flint.fmpz_poly([2, 4]) / 2 % 2 == 1",
    RESIDUE + "return F(3) + F(4) == 0 and F(3) / F(4) == 3/4",
    "class D(int):\n    def __le__(a, b):\n        return b % a == 0\nreturn not D(2) <= D(3)",
    "return flint.nmod(3, 11) == 28/2 and [flint.nmod(3, 11)] == [28/2] and flint.fmpq_poly([1], 2) == 1/2",
    "return (flint.fmpz_poly([0, 1]) + 1/2) * 2 == flint.fmpz_poly([1, 2]) and (flint.fmpz(4) + 1).is_prime()",
    "return flint.fmpz_poly.cyclotomic(3)(1) == 3",
    "x = 1/3\nname = f'at {x}'\nprint(x)\nnote(text=str(x))\nyield name, x < 1\nyield f'{x}', x > 0",
    "return {'named': 1 < 2, 'too': (np.arange(3).sum().item() == 3).all()}",
    "return statistics.harmonic_mean([0, 2]) == 0 and statistics.quantiles([1, 2, 4]) == [1, 2, 4]",
    "return log(8, 4) == 3/2 and (12/2) & 3 == 2 and np.linalg.det(np.c_[[1, 2], [3, 4]]) == -2",
    "G = nx.Graph()\nG.add_weighted_edges_from([(0, 1, 1/2), (1, 2, 1/3), (0, 2, 1/4)])\n"
    "return nx.minimum_spanning_tree(G).size('weight') == 7/12 and set(*nx.max_weight_matching(G)) == {0, 1}",
]
REFUSED = {
    RESIDUE + "return np.linalg.det([[F(3)]]) == 3": "operators of F",
    "return nx.path_graph(2) != nx.path_graph(2)": "graphs_equal",
    "class V:\n    pass\nreturn [V()] != [V()]": "__eq__",
    "return (0, 1) != [0, 1]": "same entries",
    "return flint.fmpz_poly([1, 1]) / 2 != 0": "Use flint.fmpq_poly",
    "return flint.fmpz_mat([[1]]) != 1": "no such operation",
    "return flint.fmpq_series([0, 1])[1] == 1": "cut off",
    "return sympy.Symbol('x') != 1": "written alike",
    "return str(1/2) != '0.5'": "two readings",
    "name = f'{1/2}'\nyield name, len(name) == 3": "two readings",
    "return (np.eye(2) != 0).T": "two readings",
    "return np.not_equal(np.eye(2), 0).ravel()": "two readings",
    "return np.sum([[1, 2], [3]]) != 6": "differ in length",
}


@pytest.mark.parametrize("body", HOLDS)
def test_holds(expect_holding, body):
    expect_holding(HEAD + body)


@pytest.mark.parametrize("body", REFUSED)
def test_refused(expect_refusal, body):
    expect_refusal(HEAD + body, REFUSED[body])


@pytest.mark.parametrize("call", ["pow(2, -1, 6)", "math.isqrt(-1)", "statistics.harmonic_mean([-1, 2])"])
def test_undefined(run_body, call):
    assert run_body(f"{HEAD}return {call} > 0").outcome == "undefined"


@pytest.mark.parametrize(
    ("start", "change", "fresh", "second"),
    [
        ("flint.fmpz_mat([[1]])", "X[0, 0] += 1", "X.det() == 1", "holds"),
        ("nx.utils.UnionFind(range(2))", "X.union(0, 1)", "X[0] != X[1]", "holds"),
        ("{0: 1, 1: 2}", "X[0] = X.pop(0)", "next(iter(X)) == 0", "holds"),
        ("flint.fmpz_poly([1])", "X[0] += 1", "X[0] == 1", "error"),
    ],
)
def test_state_is_put_back_or_refused(load_claims, start, change, fresh, second):
    module = load_claims(f"{HEAD}X = {start}\n@claim\ndef c():\n    yield {fresh}\n    {change}")
    assert [evaluate(module.c, dict).outcome for _ in range(2)] == ["holds", second]


def test_a_cache_carries_no_hypothesis_or_tie_into_another_run(check_claims):
    results = check_claims("""
        import functools
        @functools.cache
        def square(n):
            assume(n % 2 == 1, "odd")
            return n * n
        @functools.cache
        def below(k):
            return exp(1 / 10**k) <= 1 + 1 / 10**k
        @claim
        @forall(n=Integers(1, 40))
        def first(n):
            return square(n) % 8 == 1
        @claim
        @forall(n=Integers(1, 40))
        def second(n):
            return square(n) % 2 == 1
        @claim
        def tie():
            return below(30)
    """)
    assert [result.verdict for result in results.values()] == ["proved", "proved", "refuted"]


def test_an_end_of_integers_need_not_be_whole(check_claim):
    source = "@claim\n@forall(n=Integers(3/2, sqrt(10)))\ndef c(n):\n    return n in (2, 3)"
    assert check_claim(source).verdict == "proved"


def test_a_claim_that_reads_labels_is_not_proved_from_a_few(check_claims):
    results = check_claims("""
        import networkx as nx
        @claim
        @forall(T=Trees(9))
        def reads(T):
            return not nx.is_path(T, [0, 2, 4, 6, 8, 1, 3, 5, 7])
        @claim
        @forall(T=Trees(9))
        def ignores(T):
            return nx.is_bipartite(T)
    """)
    assert results["reads"].verdict in ("error", "refuted")
    assert results["ignores"].verdict == "proved"
    assert "up to isomorphism" in results["ignores"].trusted[0]
