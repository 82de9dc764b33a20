"""Names and formulas that Python reads otherwise than they are written."""

import pytest

import verify
from tests.fixtures.driving import command, write

# Python reads these as ε, l and φ. The hat is a combining accent.
GREEK = """
@claim
@forall(ϵ=Reals(), ℓ=Sizes(1, 3), x̂=Integers(0, 1))
def ϕ_bound(ϵ, ℓ, x̂):
    return ϵ < ℓ + x̂

@claim(uses="ϕ_bound")
def sequel():
    return True
"""


def test_a_name_may_be_typed_as_it_is_spelt_in_the_file(tmp_path):
    file = write(tmp_path / "greek.py", GREEK)
    ran = command("explore", "greek.ϕ_bound", file, "--at", "ϵ=5", "--at", "ℓ=2", "--at", "x̂=1", "--sweep", "ϵ=0..4")
    assert ran.status == 0 and "ε = 5" in ran.out
    (result,) = verify.check(file, select="ϕ_bound", size={"ℓ": 7}, effort="quick").claims
    assert [size.size for size in result.sizes] == [{"l": 7}]


@pytest.mark.parametrize("name", ["frac", "alpha", "beta", "nu", "rho", "theta", "varphi"])
def test_a_formula_that_python_has_broken_is_refused(load_claims, name):
    source = f'@claim\ndef half():\n    "It is $1 + \\{name}$."\n    return True'
    with pytest.raises(verify.UsageError, match=rf"line 7: .*\\{name} .*Put r before"):
        load_claims(source)
    assert load_claims(source.replace('"It', 'r"It')).half.statement == f"It is $1 + \\{name}$."


@pytest.mark.parametrize("source", [r'Flaw("error", "At " "$\beta$.")', r'Paper("On $\tau$")', r'claim("$$\rho$$")'])
def test_so_is_one_in_any_other_text_of_a_report(load_claims, source):
    with pytest.raises(verify.UsageError, match="Put r before"):
        load_claims(f"kept = {source}")


@pytest.mark.parametrize("text", [r"$\\frac12$\nand $x$", r"From $5\nto $6", r"One\ntwo"])
def test_an_escape_that_is_meant_is_left_alone(load_claims, text):
    load_claims(f'@claim\ndef sound():\n    "{text}"\n    return True')
