import re
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

from verify import UsageError
from verify.domains.parsing import parse
from verify.explorer.catalogue import Loaded
from verify.explorer.parsing import assignments


def refused(message):
    return pytest.raises(UsageError, match=re.escape(message))


@pytest.mark.parametrize(
    ("text", "value"),
    [("0.1", Fraction(1, 10)), ("-2/6", Fraction(-1, 3)), ("1e-400", Fraction(1, 10**400)), ("1 - 2**-3", 0.875)],
)
def test_numbers_are_read_exactly(text, value):
    assert Fraction(parse(text)) == value


@pytest.mark.parametrize("text", ["1/0", "9**9**9", "1e999999999", "2**0.5", "[1, 2", "", "x.y", "[" * 500, "1j"])
def test_bad_text_is_refused(text):
    with pytest.raises(ValueError, match="cannot be read|zero|limit|rational"):
        parse(text)


def test_values_are_never_executed(explore, tmp_path):
    with refused("cannot be read"):
        explore("square").at(x=f"open({str(tmp_path / 'made')!r}, 'w')")
    assert not (tmp_path / "made").exists()


def test_options_need_one_value_each():
    assert assignments(["p[0][1]=1/3", "H=a=b"]) == {"p[0, 1]": "1/3", "H": "a=b"}
    with refused("gives no value"):
        assignments(["x"])
    with refused("twice"):
        assignments(["x=1", "x =2"])


def test_a_whole_point_needs_no_search(explore, monkeypatch):
    monkeypatch.delattr(Loaded, "check")
    view = explore("weighted").at(p="[1/2, 1/4, 1/4]", x=np.array([1, 2, 6]))
    assert view.example.values == {"n": 3, "p": ["1/2", "1/4", "1/4"], "x": ["1", "2", "6"]}
    check = view.example.evidence.checks[-1]
    assert (check.left.exact, check.right.exact, view.outcome) == ("5/2", "3", "refuted")
    assert "n = 3, to fit" in repr(view)


def test_a_symmetric_matrix_stays_symmetric(explore):
    view = explore("symmetric").at(A=[[1, 2], [2, 2]])
    assert view.at({"A[0, 1]": 5}).example.values["A"] == [["1", "5"], ["5", "2"]]
    assert view.at({"A[1]": [3, 4]}).example.values["A"] == [["1", "3"], ["3", "4"]]
    with refused("A[0, 1] = 2 and A[1, 0] = 3 must be equal"):
        view.at(A=[[1, 2], [3, 2]])


def test_permutations_and_subsets_are_read_and_checked(explore):
    view = explore("displaced").at(s="[2, 0, 1]", A="{}")
    assert view.example.values == {"n": 3, "s": ["2", "0", "1"], "A": []}
    with refused("outside Permutations"):
        view.at(s=[0, 0, 1])
    with refused("list of integers"):
        view.at(A=1)


def test_the_rest_is_kept_from_the_witness(weighted):
    view = weighted.at(p=[Fraction(1, 4), 0.75])
    assert (view.example.values["x"], view.outcome) == (["1", "3"], "holds")
    assert weighted.outcome == "refuted"
    assert view.at(x=["3", "1"]).example.values["p"] == ["1/4", "3/4"]


def test_a_new_size_asks_for_what_no_longer_fits(weighted):
    with refused("also needs x in Vector(Reals(gt=0), 3). With n = 3"):
        weighted.at(p="[1/3, 1/3, 1/3]")


def test_sizes_are_never_guessed(explore):
    stored = {"a": 1, "b": 2, "x": ["1", "1"], "H": "01"}
    view = explore("product_length", stored)
    assert view.at(x=[0, 0]).example.values == stored | {"x": ["0", "0"]}
    assert view.at(x=[0] * 9).example.values["a"] == 3
    with refused("do not settle a and b"):  # 1 by 4 and 2 by 2 are equally near
        view.at(x=[0] * 4)


def test_an_integer_that_gives_a_length_is_inferred(explore):
    assert explore("counts").at(c=[1, 2, 3]).example.values["k"] == "3"


@pytest.mark.parametrize(("given", "label"), [("0*", "0*"), ("01", "01"), ("0.5", "1/2"), ("mean", "mean")])
def test_a_choice_is_named_by_its_label(explore, given, label):
    assert explore("product_length").at(a=1, b=1, x=[0], H=given).example.values["H"] == label


def test_one_row_stands_for_a_matrix_of_one_row(explore):
    values = explore("grid").at(f="[1, 2]", p="[1/3, 2/3]").example.values
    assert values == {"n": 1, "m": 2, "f": ["1", "2"], "p": [["1/3", "2/3"]]}


def test_an_entry_keeps_the_sum_of_its_row(explore):
    view = explore("weighted").at(p="[1/2, 1/8, 3/8]", x=[1, 2, 3]).at({"p[0]": "1/5", "x[-1]": 7})
    assert view.example.values == {"n": 3, "p": ["1/5", "1/5", "3/5"], "x": ["1", "2", "7"]}
    assert explore("counts").at(c=[0, 2, 4]).at({"c[0]": 3}).example.values["c"] == ["3", "1", "2"]


def test_graphs_and_strategies_take_plain_values(explore):
    assert explore("sparse").at(G=nx.cycle_graph(4)).example.values["n"] == 4
    assert explore("sparse").at(n=4, G="[(0, 1), (1, 2), (0, 2)]").outcome == "holds"
    assert explore("short_words").at(words="['abc']", rule=max).outcome == "refuted"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"p": "[1/2, 1/3]"}, "p sums to 5/6, but Simplex(2) needs 1"),
        ({"x": "[1, -2]"}, "x[1] = -2 is outside Reals(gt=0)"),
        ({"n": 9}, "--size n=9"),
        ({"p": "1/2"}, "expected nested lists of shape (2,), not a single value"),
        ({"p": [1 / 3, 2 / 3]}, "looks rounded"),
        ({"x[7]": 1}, "There is no x[7]"),
        ({"q": 1}, "has no variable q. Its variables are n, p and x"),
    ],
)
def test_a_bad_point_names_what_it_breaks(weighted, given, message):
    with refused(message):
        weighted.at(given)


def test_a_broken_order_names_its_entries(explore):
    with refused("f[0, 1] = 3 and f[1, 1] = 3 are out of order"):
        explore("grid").at(f="[[1, 3], [2, 3]]", p="[[1/2, 1/2], [1/2, 1/2]]")


def test_a_broken_hypothesis_is_named_and_refutes_nothing(weighted):
    view = weighted.at(x=[2, 2])
    assert view.outcome == "skipped"
    assert re.search(r"fails +hypothesis .*not constant", repr(view))
