"""A run gets copies of the options of a `Choice`, which still count as the objects that were given."""

import networkx as nx

from verify import Choice, Q, pi, sqrt

CLAIMS = """
import networkx as nx

PETERSEN, K4 = nx.petersen_graph(), nx.complete_graph(4)
FANO = [{i, (i + 1) % 7, (i + 3) % 7} for i in range(7)]
INFINITY, ROW = object(), [0]

@claim
@forall(G=Choice(PETERSEN, K4))
def petersen_is_planar(G):
    return implies(G is PETERSEN, nx.is_planar(G))

@claim
@forall(G=Choice(PETERSEN, K4), H=lambda G: Choice(G, nx.complement(G)))
def only_itself_has_its_size(G, H):
    return (H is G) == (H.size() == G.size()) and id(G) in (id(PETERSEN), id(K4))

@claim
@forall(L=Choice(*FANO), M=Choice(*FANO))
def lines_meet_once(L, M):
    assume(L is not M)
    return len(L & M) == 1

@claim
@forall(line=Choice([0, 1, INFINITY]), rows=Choice((ROW, [1])))
def members_are_kept(line, rows):
    return INFINITY in line and rows[0] is ROW

@claim
@forall(a=Choice(ROW), b=Choice(ROW))
def variables_share_nothing(a, b):
    a.append(1)
    return b == [0] == ROW

@claim
@forall(p=Permutations(3), f=lambda p: Choice(lambda i: p[i], lambda i: p.index(i)))
def permutations_are_involutions(p, f):
    return f(0) == p[0]

@claim
@forall(n=Integers(1, 2), fs=lambda n: Vector(Choice(lambda: 0, lambda: n), 2))
def functions_vanish(n, fs):
    return fs[1]() == 0

@claim
@forall(table=Choice({"f": lambda: 0}, {"f": lambda: 1}))
def tables_vanish(table):
    return table["f"]() == 0
"""


def test_options_keep_their_identity(check_claims):
    results = check_claims(CLAIMS)
    assert {name: result.verdict for name, result in results.items()} == {
        "petersen_is_planar": "refuted",
        "only_itself_has_its_size": "proved",
        "lines_meet_once": "proved",
        "members_are_kept": "proved",
        "variables_share_nothing": "proved",
        "permutations_are_involutions": "refuted",
        "functions_vanish": "refuted",
        "tables_vanish": "refuted",
    }
    assert results["lines_meet_once"].instances == 7 * 6


def test_a_domain_that_is_undefined_is_named(check_claim):
    source = "@claim\n@forall(x=Reals(), y=lambda x: Reals(gt=0, lt=1 / x))\ndef c(x, y):\n    return x * y < 1"
    result = check_claim(source)
    assert result.verdict == "error" and "The domain of y is undefined for some x" in result.problem.message


def test_a_long_integer_has_its_digits(check_claim):
    assert check_claim("@claim\ndef c():\n    return len(str(10**5000)) == 5001").verdict == "proved"


def test_a_label_says_which_option_it_is_and_a_released_label_still_reads():
    arc = nx.DiGraph([(1, 0)])
    choice = Choice(pi, sqrt(Q(2)), sum(sqrt(Q(k)) for k in range(30)), arc)
    assert choice.labels[:2] == ["pi", "sqrt(2)"] and choice.labels[2].startswith("~106.60")
    assert choice.labels[3].endswith("1->0")
    assert choice.decode("3.14159265358979") is pi
    assert list(choice.decode("graph on 2 vertices with edges 1-0").edges) == [(1, 0)]
