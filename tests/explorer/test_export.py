import math
import re
import shutil
import subprocess
from fractions import Fraction

import pytest

import verify
from verify import UsageError
from verify.explorer.script import export

UNIFORM = {"f": [1, 100], "p": [1, 0], "q": ["99/100", "1/100"]}
SCHEMA = {"alpha": 2, "H": "00", "n": [1, 0, 0, 0], "f": [1, 2, 3, 4], "p_c": 0}


def violation(done):
    """The sides that a script printed for what fails."""
    assert (done.returncode, done.stderr) == (0, "") and done.stdout.endswith("are a counterexample.\n")
    line = re.search(r"^claim.*FAILS\n +(.*) is false", done.stdout, re.MULTILINE)[1]
    return re.sub(r" \(.*?\)", "", line)


@pytest.mark.parametrize(
    ("identity", "point", "sides"),
    [
        # h(q) moves 1 / (99/100 + 1) of the mass, against 8 delta.
        ("park.prop_1_uniform", UNIFORM, "100/199 <= 2/25"),
        ("park.prop_1_summation", {"f": [1, 1], "p": [1, 0], "delta": "1/4"}, "3/4 <= 1/2"),
        # One child in a hundred leaves H, against 2 (1 + 2/100).
        ("bocu.theorem_2_2", SCHEMA | {"n": [2, 0, 0, 0], "p_m": "1/100"}, "99/50 >= 51/25"),
        # 10 * 1 / (1 + 2) by type, against 10 * 9 / (9 + 2) by individual.
        ("bocu.theorem_2_2_own_selection", SCHEMA | {"n": [9, 1, 0, 0], "p_m": 0}, "10/3 >= 90/11"),
        ("bocu.theorem_2_2_own_order", SCHEMA | {"n": [2, 0, 0, 0], "p_m": "1/100"}, "9801/5000 >= 99/50"),
    ],
)
def test_the_headline_findings_need_only_python(run_script, identity, point, sides):
    assert violation(run_script(verify.explore(identity, papers=True).at(point).script())) == sides


def test_case_1_of_proposition_1_needs_only_python(run_script):
    """Eleven unfit letters lose delta each and twelve fit ones gain it, which dilutes the first letter."""
    delta, heavy = Fraction(1, 1000), Fraction(3, 2)
    f = [heavy] + [1] * 11 + [heavy] * 12
    p = [1 - 11 * delta] + [delta] * 11 + [0] * 12
    q = [1 - 12 * delta] + [0] * 11 + [delta] * 12
    left = f[0] * (p[0] / sum(map(math.prod, zip(f, p))) - q[0] / sum(map(math.prod, zip(f, q))))
    script = verify.explore("park.prop_1_case_1", papers=True).at(f=f, p=p, q=q).script()
    assert violation(run_script(script)) == f"{left} < {2 * heavy**2 * delta}"


@pytest.mark.parametrize(("form", "libraries"), [("arithmetic", False), ("source", True)])
def test_a_script_recomputes_from_its_values(weighted, run_script, form, libraries):
    script = weighted.script(form=form)
    assert violation(run_script(script, libraries)) == "3/2 >= 2"

    def with_x(values):
        assert "[Fraction(1), Fraction(3)]" in script
        return run_script(script.replace("[Fraction(1), Fraction(3)]", values), libraries)

    assert violation(with_x("[Fraction(1), Fraction(5)]")) == "2 >= 3"
    for values, line in [
        ("[Fraction(3), Fraction(1)]", "claim: holds"),
        ("[Fraction(2), Fraction(2)]", "hypothesis (not constant): FAILS"),
        ("[Fraction(-1), Fraction(3)]", "hypothesis (domain of x): FAILS"),
    ]:
        done = with_x(values)
        assert done.returncode == 1 and line in done.stdout and "VIOLATED" not in done.stdout


def test_arithmetic_uses_the_authors_names(weighted):
    script = weighted.script()
    assert "# The arithmetic mean.\n    mean = (x[0] + x[1]) / 2\n" in script and "numpy" not in script


def test_source_keeps_what_it_reaches_and_makes_it_exact(explore, run_script):
    script = explore("harmonic_bound").at(n=4).script()
    assert "sum(Fraction(1, k) for k in range(1, n + 1))" in script and "never exported" not in script
    assert violation(run_script(script)) == f"{Fraction(25, 12) + Fraction(1, 32)} < 2"


@pytest.mark.parametrize("form", ["source", "arithmetic"])
def test_both_forms_cover_the_language(explore, run_script, form):
    def run(name, libraries=False, **point):
        return run_script(explore(name).at(point).script(form=form), libraries)

    links = run("links", x=0)
    assert violation(links) == "1 <= 1/10" and "claim (link 2): FAILS" in links.stdout
    assert "claim (link 3): holds" in links.stdout
    left, right = re.findall(r"about ([\d.]+)", violation(run("logarithm", libraries=True, x=2)))
    assert (float(left), float(right)) == pytest.approx((math.log(2), math.sqrt(2) + math.pi / 100), rel=1e-10)
    undefined = run("quotient", x=1, y=1)
    assert undefined.returncode == 0 and "definedness: FAILS" in undefined.stdout
    assert "4 < 1" in violation(run("order", x=-2, y=1))


def test_a_long_orbit_is_rounded(explore, run_script):
    """The logistic map settles on its 2-cycle, (r + 1 - sqrt((r - 3)(r + 1))) / 2r."""
    left = violation(run_script(explore("orbit").at(x="1/3").script(), libraries=True)).split()[1]
    assert float(left) == pytest.approx((4.2 - math.sqrt(0.2 * 4.2)) / 6.4, rel=1e-10)


def test_a_tiny_violation_gets_more_digits(explore, run_script):
    script = explore("barely").at(x="1e-60").script()
    assert "left - right = about 5.00000000000e-121" in violation(run_script(script, libraries=True))


@pytest.mark.parametrize(
    ("name", "point", "needs", "sides"),
    [
        ("sorted_gap", {"x": [2, 0]}, "numpy", "2 <= 1/2"),
        ("sparse", {"n": 3, "G": [(0, 1), (1, 2), (0, 2)]}, "networkx", "3 < 3"),
        ("displaced", {"n": 3, "s": [2, 0, 1], "A": "{0, 2}"}, "nothing but", "3 < 3"),
        ("arc", {"x": 0}, "mpmath", "0 > 0"),
        # The determinant is -2, the rank 2, and the last entry of the inverse -1/2.
        ("symmetric", {"A": [[1, 2], [2, 2]]}, "numpy", "-1/2 > 0"),
        ("symmetric", {"A": [[0, 1], [1, 0]]}, "numpy", "1 > 2"),
        ("short_words", {"words": ['a"b\n1234'], "rule": "mean"}, "nothing but", "4 < 3"),
    ],
)
def test_untraceable_claims_carry_their_source(explore, run_script, name, point, needs, sides):
    script = explore(name).at(point).script()
    assert f"It needs {needs}" in script.replace("\n# ", " ")
    assert violation(run_script(script, libraries=needs != "nothing but")) == sides


def test_what_cannot_be_exported_is_refused_and_writes_nothing(explore, tmp_path):
    path = tmp_path / "script.py"
    path.write_text("earlier")
    with pytest.raises(UsageError, match="not a plain function.*cannot be traced"):
        explore("from_a_factory").at(x=[2, 3]).script(path)
    with pytest.raises(UsageError, match="no counterexample"):
        explore("square").at(x=2).script(path)
    assert path.read_text() == "earlier"


@pytest.mark.parametrize(
    ("wrong", "message"), [("x**3", "sides of its claim differ"), ("x**0", "does not fail where the claim does")]
)
def test_a_script_that_disagrees_with_the_kernel_is_rejected(explore, monkeypatch, wrong, message):
    monkeypatch.setattr(export, "made_exact", lambda code, sites: code.replace("x**2", wrong))
    with pytest.raises(UsageError, match=message):
        explore("square").at(x="1/2").script(form="source")


def test_latex_has_the_exact_sides_and_escapes_text(explore, weighted):
    assert r"\text{left} = \tfrac{3}{2} = 1.5$ and $\text{right} = 2$" in weighted.latex()
    assert r"p &= (\tfrac{3}{4}, \tfrac{1}{4})" in weighted.latex()
    snippet = explore("square").at(x="1/2").latex()
    assert r"100\% of x, $x^2 \ge x$ \& \textless{}b" in snippet and r"\input" not in snippet
    assert "Counterexample" not in explore("square").at(x=2).latex()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles(explore, weighted, tmp_path):
    views = [
        weighted,
        explore("square").at(x="1e-60"),
        explore("quotient").at(x=1, y=1),
        explore("sparse").at(n=3, G=[(0, 1), (1, 2), (0, 2)]),
        explore("short_words").at(words=["\\end{x}_Ω"], rule="max"),
        explore("grid").at(f=[[1, 2], [3, 4]], p=[["1/2", "1/2"], ["1/3", "2/3"]]),
        explore("product_length").at(a=4, b=4, x=["1/3"] * 16, H="0*"),
    ]
    body = "".join(view.latex() for view in views)
    (tmp_path / "a.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}"
    )
    done = subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout[-800:]
