"""Every run starts from the same state."""

import pytest

# Each counts its own runs, and so would fail on the second if anything were left over from the first.
COUNTERS = {
    "list": ("LOG = []", "LOG.append(k)\n    return len(LOG) == 1"),
    "nested": ("T = {'a': ([0],)}", "T['a'][0][0] += 1\n    return T['a'][0][0] == 1"),
    "array view": ("A = np.zeros((2, 2))", "row = A[0]\n    row[0] += 1\n    return A.sum() == 1"),
    "global": ("N = 0\ndef tick():\n    global N\n    N += 1\n    return N", "return tick() == 1"),
    "default": ("def seen(x, log=[]):\n    log.append(x)\n    return log", "return len(seen(k)) == 1"),
    "closure": (
        "def counter():\n    n = 0\n    def tick():\n        nonlocal n\n        n += 1\n        return n\n"
        "    return tick\ntick = counter()",
        "return tick() == 1",
    ),
    "class": ("class C:\n    n = 0", "C.n += 1\n    return C.n == 1"),
    "slots": ("class C:\n    __slots__ = ('n',)\no = C()\no.n = 0", "o.n += 1\n    return o.n == 1"),
    "defaultdict": ("import collections\nD = collections.defaultdict(int)", "return D[k] == 0 and len(D) == 1"),
    "graph": ("import networkx as nx\nG = nx.path_graph(2)", "G.add_edge(1, k + 2)\n    return G.size() == 2"),
    "random": ("import random\nR = random.Random(0)", "return R.random() == random.Random(0).random()"),
    "cached list": (
        "import functools\n@functools.cache\ndef row():\n    return [0]",
        "row().append(k)\n    return len(row()) == 2",
    ),
    "cache of a global": (
        "import functools\nW = [0]\n@functools.cache\ndef w():\n    return W[0]",
        "W[0] = k\n    return w() == k",
    ),
    "large table, changed late": ("T = [0] * 50_000", "T[7] += k == 37\n    return T[7] == (k == 37)"),
    "large table, toggled": ("T = list(range(50_000))", "T.reverse()\n    return T[0] > 0"),
}


@pytest.mark.parametrize("kind", COUNTERS)
def test_nothing_is_left_over(check_claim, kind):
    setup, body = COUNTERS[kind]
    result = check_claim(f"{setup}\n@claim\n@forall(k=Integers(0, 49))\ndef c(k):\n    len({{k}})\n    {body}", jobs=1)
    assert (result.verdict, result.instances) == ("proved", 50)


def test_a_memo_with_a_wrong_key_does_not_hide_a_counterexample(check_claim):
    source = """
        memo = {}
        def power(a, n):
            if n not in memo:
                memo[n] = a**n
            return memo[n]
        @claim
        @forall(a=Integers(0, 5), n=Integers(1, 3))
        def small(a, n):
            return power(a, n) < 100
    """
    assert check_claim(source, jobs=1).witness == {"a": "5", "n": "3"}


def test_an_object_of_a_choice_keeps_its_identity_and_not_its_changes(check_claim):
    source = """
        import networkx as nx
        class Box:
            pass
        BOX = Box()
        @claim
        @forall(G=Choice(nx.path_graph(3)), box=Choice(BOX), S=Subsets(2))
        def fresh(G, box, S):
            untouched = not vars(box)
            box.seen = S
            for i in S:
                G[i][i + 1]["weight"] = 2
            return untouched and box is BOX and G.size("weight") == 2 + len(S)
    """
    assert check_claim(source, jobs=1).verdict == "proved"


def test_an_iterator_outside_the_claim_is_refused_by_name(check_claims):
    results = check_claims("""
        PAIRS = zip(range(2), range(1, 3))
        @claim
        @forall(x=Vector(Integers(0, 3), 3))
        def ascends(x):
            return all(x[i] <= x[j] for i, j in PAIRS)
        @claim
        def unaffected():
            return 1 < 2
    """)
    assert "PAIRS holds an iterator" in results["ascends"].problem.message
    assert results["unaffected"].verdict == "proved"
