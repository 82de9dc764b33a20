"""Where the values of one library meet those of another, or Python's containers and patterns."""

import pytest

SETUP = """
import networkx as nx, sympy
from collections import Counter, OrderedDict, defaultdict
from fractions import Fraction
from flint import fmpq, fmpq_mat, fmpq_poly, fmpz, fmpz_mat, fmpz_poly, fq_default_ctx, nmod, nmod_poly
from sympy.utilities.iterables import has_dups, partitions, uniq
zero, one, x, N = nmod(0, 5), nmod(1, 5), fmpz_poly([0, 1]), fmpz_mat([[0, 1], [0, 0]])
cycle = nx.Graph([(one * k, one * k + 1) for k in range(5)])
F = fq_default_ctx(2, 2)
import heapq, itertools
E, S = (1, 0), (0, -1)
walk, family = np.empty(2, dtype=object), np.empty(3, dtype=object)
walk[0], walk[1], family[0], family[1], family[2] = S, E, frozenset({1}), frozenset({0}), frozenset({1})
"""
HOLDING = [
    "return len({one * k for k in range(10)} | {'infinity'}) == 6 == len({None, *(one * k for k in range(10))})",
    "d = {'infinity': 0}\nfor k in range(10):\n    d[one * k] = k\nreturn len(d) == 6",
    "return cycle.has_edge(zero, one) and not cycle.has_edge(zero, one + 1) and len(cycle.subgraph([zero, one])) == 2",
    "return np.linalg.matrix_rank(fmpq_mat.hilbert(3, 3)) == 3 and np.array(N).shape == (2, 2)",
    "return np.array_equal(fmpz_mat([[1, 0], [0, 1]]), np.eye(2)) and N @ N == 0",
    "return np.sum([one] * 5) == 0 and np.linalg.norm({0: 3, 1: 4}.values()) == 5",
    "return all(isinstance(e, sympy.Integer) for e in fmpq_mat.hilbert(3, 3).inv().entries())",
    "return isinstance(fmpq(1, 2), int | Fraction) and isinstance(fmpz(2), int) and not isinstance(fmpq(1, 2), int)",
    "return has_dups([{0, 8}, {8, 0}]) and list(uniq([[1], [1], [2]])) == [[1], [2]]",
    "return sum(int(a.trace()) for a in (F(0), F(1), F.gen(), F.gen() + 1)) == 2 and F.gen().trace() == 1",
    "return sorted([{1, 2}, set(), {1}]) == [set(), {1}, {1, 2}] and max([{1}, {2}, {1, 2}]) == {1, 2}",
    "return sorted([{2}, {1}], key=sorted) == [{1}, {2}] and min([(2, {1}), (1, {2})]) == (1, {2})",
    "return E in walk and (1, 1) not in walk and np.roll(walk, 1)[0] == E",
    "return (walk == walk.copy()).all() and np.array(walk.tolist()).sum(axis=0).tolist() == [1, -1]",
    "return np.array([0, 1]) in itertools.product((0, 1), repeat=2) and (0, 1) in list(np.eye(2))",
    "return np.array([2, 1]) not in itertools.product((0, 1), repeat=2) and (1, 1) not in list(np.eye(2))",
    "return max(family, key=len) == {1} and heapq.nlargest(2, [(1, 'a'), (2, 'b'), (2, 'a')], key=len)[1] == (2, 'b')",
    "return 'ab' in map(''.join, itertools.product('ab', repeat=2)) and 'ab' not in [('b', 'a')]",
    "match 1 / 10, -1 / 2:\n    case 0.5, _:\n        return False\n    case 0.1, -0.5:\n        return True",
    "match np.array([1, 2]).tolist():\n    case [a, b]:\n        return a + b == 3",
    "match 2, np.array([1, 2]):\n    case (2, v):\n        return v.sum() == 3",
]
REFUSED = {
    "return len({sum(S) for S in ([], [zero], [one])}) == 3": "residues",
    "return len({(0, one), (zero, one)}) == 2": "residues",
    "return len(Counter([one, zero, 0])) == 3": "residues",
    "d = {}\nd[zero] = d[0] = 1\nreturn len(d) == 2": "residues",
    "d = defaultdict(int)\nd[1] += 1\nd[zero] += 1\nreturn d[0] == 0": "residues",
    "return len({zero: 1} | {0: 2}) == 2": "residues",
    "return len(OrderedDict([(zero, 1), (0, 2)])) == 2": "residues",
    "s = {one}\ns.add(0)\nreturn zero not in s": "residues",
    "G = nx.empty_graph(5)\nG.add_edges_from((k, one + k) for k in range(5))\nreturn nx.is_forest(G)": "residues",
    "return 0 not in cycle": "residues",
    "return not nx.cycle_graph(5).has_edge(zero, one)": "residues",
    "return len(cycle.subgraph([0, 1])) == 0": "residues",
    "return np.array([1, 1]) not in nx.grid_2d_graph(2, 2)": "Make it a tuple",
    "return not nx.grid_2d_graph(2, 2).has_node([1, 1])": "Make it a tuple",
    "return np.prod([x - 1, x + 1]) == -1": "math.prod",
    "return (x * np.eye(2)).shape == (2, 2)": "math.prod",
    "return np.any(N * np.array([1, 0]) != 0)": "M.tolist()",
    "return (x + 1)[-1] == 0": "f.coeffs()",
    "return 0 not in [N, N**2]": "Inside a container",
    "return [nmod_poly([1, 1], 3)] != [x + 1]": "Inside a container",
    "return (2 * x + 2) * (1 / 2) % 2 == 0": "always 0",
    "a = F.gen()\nreturn (a + a).trace() == a.trace() + a.trace()": "int(x.trace())",
    "return has_dups([sympy.factorint(2), sympy.factorint(4)])": "lists or sets of them",
    "return len(list(uniq(nx.nonisomorphic_trees(5)))) == 1": "lists or sets of them",
    "return len(np.unique([frozenset({k % 2}) for k in range(4)])) == 4": "by inclusion",
    "return sorted([{1}, {2}]) != sorted([{2}, {1}])": "by inclusion",
    "sets = [(0, {2}), (0, {1})]\nsets.sort()\nreturn sets[0][1] == {2}": "by inclusion",
    "return len(max([{0}, {1, 2}])) == 1": "by inclusion",
    "return np.any(walk != [S, E])": "list(w)",
    "return sum(walk == E) == 0": "list(w)",
    "return not np.array_equal(walk, [S, E])": "list(w)",
    "return len(np.concatenate([walk, E])) == 4": "list(w)",
    "return len(np.unique(family)) == 3": "list(w)",
    "family.sort()\nreturn family[0] == {1}": "list(w)",
    "return np.array([0, 1]) not in [0, 1]": "array",
    "return sorted(family, key=lambda A: (len(A), A))[0] == {1}": "by inclusion",
    "return min(family, key=frozenset) == {1}": "by inclusion",
    "return heapq.nsmallest(1, family) == [{1}]": "by inclusion",
    "return 'aa' not in itertools.product('ab', repeat=2)": "its letters",
    "return 'aa' not in set(itertools.product('ab', repeat=2))": "its letters",
    "return all(np.array(['a', 'b']) != 'ab')": "its letters",
    "return sorted('ab') != 'ab'": "its letters",
    "match np.array([1, -1]):\n    case [a, b]:\n        return a * b >= 0\nreturn True": "x.tolist()",
    "match 1, np.array([1]):\n    case (_, [_]) | None:\n        return False\nreturn True": "x.tolist()",
}


@pytest.mark.parametrize("body", HOLDING)
def test_holds(expect_holding, body):
    expect_holding(SETUP + body)


@pytest.mark.parametrize("body", REFUSED)
def test_refused(expect_refusal, body):
    expect_refusal(SETUP + body, REFUSED[body])
