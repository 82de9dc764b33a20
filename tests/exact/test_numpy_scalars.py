"""Where one of numpy's numbers, or one of its floats, would behave unlike the exact number in its place."""

import pytest

from tests.fixtures.driving import command, write


@pytest.mark.parametrize(
    "body",
    [
        "r = (1, 2)\nreturn np.any(r == np.max(r))",
        "r = (1, 1)\nreturn np.sum(np.min(r) != r) == 1",
        "r = ((1, 2), (3, 1 / 2))\nreturn np.sum(r == np.array(r)[0, 0]) == 0",
        "return (0, 1) not in np.array([0, 1])",
        "r = [1, 2]\nreturn np.any(r == np.max(r))",
        "r = [1, 2]\nreturn np.sum(r - np.mean(r)) == 0",
        "r = [1, 2]\nreturn np.sum(r + np.mean(r)) == 6",
        "r = (1, 2)\nreturn np.sum(r / np.linalg.norm(r)) > 1",
        "r = (1, 2)\nreturn np.any(r >= np.mean(r))",
    ],
)
def test_a_sequence_beside_a_number_is_refused_with_the_remedy(expect_refusal, body):
    expect_refusal(body, "np.array(...)")


@pytest.mark.parametrize(
    "body",
    [
        "r = np.array((1, 2))\nreturn np.sum(r == np.max(r)) == 1",
        "zero = 0\nreturn ('+', 1, 2) != zero and () != zero and zero in [(1, 2), 0]",
        "parent = (0, 1)\nreturn parent != -1 and not 0 == parent",
        "return np.array(nx.path_graph(3).edges).tolist() == [[0, 1], [1, 2]]",
        "return np.array(nx.path_graph(3).nodes).sum() == 3",
    ],
)
def test_what_has_one_meaning_holds(expect_holding, body):
    expect_holding(f"import networkx as nx\n{body}")


@pytest.mark.parametrize(("top", "verdict"), [("import numpy\ntop = numpy.max", "error"), ("top = max", "proved")])
def test_tuples_lie_among_numbers_unless_a_helper_may_give_numpys(tmp_path, top, verdict):
    write(tmp_path / "helper.py", top)
    write(tmp_path / "trees.py", "from helper import top\n@claim\ndef c():\n    return (1, 2) != top((1, 2))")
    assert command("check", tmp_path / "trees.py").out.split()[1] == verdict


@pytest.mark.parametrize(
    "body",
    [
        "return random.Random(0).uniform(1 / 3, 1 / 3) == 1 / 3",
        "return random.Random(0).gauss(mu=0.1, sigma=0) == 1 / 10",
        "return 1 / 3 <= random.Random(0).uniform(1 / 3, 1 / 3 + 1e-30) <= 1 / 3 + 1e-30",
        "return np.random.default_rng(0).uniform([1 / 3, 0.1], [1 / 3, 0.1]) == [1 / 3, 0.1]",
        "return all(np.random.default_rng(seed).dirichlet([1, 1, 1]).sum() == 1 for seed in range(9))",
        "return np.random.default_rng(0).dirichlet([1, 2, 1 / 2], 5).sum(axis=1) == 1",
    ],
)
def test_a_draw_lies_in_the_exact_support_of_its_law(expect_holding, body):
    expect_holding(f"import random\n{body}")


@pytest.mark.parametrize(
    ("body", "remedy"),
    [
        ("return ~np.uint8(5) < 0", "x ^ 255"),
        ("return np.invert(np.array([5], dtype=np.uint16))[0] < 0", "x ^ 255"),
        ("return (~np.zeros(2, dtype='u1'))[0] < 0", "x ^ 255"),
        ("return (~np.array([5], 'u1'))[0] < 0", "x ^ 255"),
        ("return np.arange(300, dtype=np.uint8)[-1] == 299", "% 256"),
        ("return np.array([300]).astype(np.uint8)[0] == 300", "% 256"),
        ("return np.array([-1]).astype(np.uint32)[0] < 0", "% 4294967296"),
        ("return np.int8(np.array([200]))[0] > 0", "% 256"),
    ],
)
def test_what_depends_on_a_width_is_refused(expect_refusal, body, remedy):
    expect_refusal(body, remedy)


@pytest.mark.parametrize(
    "body",
    [
        "return ~np.int64(5) == -6 and (~np.array([5]))[0] == -6",
        "bits = np.array([0, 255], dtype=np.uint8)\nreturn (~(bits > 0))[0] and (bits ^ 255)[0] == 255",
    ],
)
def test_what_needs_no_width_holds(expect_holding, body):
    expect_holding(body)


def test_a_variable_that_does_not_fit_is_met_however_rare(check_claims):
    results = check_claims("""
        import numpy as np
        @claim
        @forall(a=Integers(0, 2**16))
        def c(a):
            return np.array([a]).astype(np.uint16)[0] == a
    """)
    assert results["c"].verdict == "error"
