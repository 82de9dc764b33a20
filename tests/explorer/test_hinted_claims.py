import pytest

import verify

CLAIMS = """
def shrink(r, x):
    return r * x

@claim
@forall(x=Reals(gt=0))
def positive(x):
    return x > 0

orbits = forall(n=Sizes(1), r=Reals(gt=0, lt=1), X=lambda n, r: Orbit(lambda x: shrink(r, x), Vector(Reals(gt=0), n)))

@claim
@orbits
@forall(t=Integers(0))
def stays_large(X, t):
    use(positive, x=X[t][0])
    have(sum(X[t]) < 3)
    return sum(X[t]) > 1 / 2

@claim
@orbits
def halves(X):
    return tends_to(lambda t: sum(X[t]), 0, sum(X[0]), 1 / 2)
"""


@pytest.fixture
def at(claim_file):
    path = claim_file(CLAIMS)
    return lambda name, **point: verify.explore(f"example.{name}", path, jobs=1).at(**point)


@pytest.mark.parametrize("form", ["source", "arithmetic"])
def test_an_orbit_with_hints_is_exported(at, run_script, form):
    done = run_script(at("stays_large", r="1/2", X=[1], t=2).script(form=form), libraries=True)
    assert "1/4 (0.25) > 1/2 (0.5) is false" in done.stdout


def test_a_limit_is_exported(at, run_script):
    done = run_script(at("halves", r="3/4", X=[1] * 12).script(), libraries=True)
    assert "9 <= 6 is false" in done.stdout


def test_a_step_that_fails_is_no_counterexample_to_export(at):
    exploration = at("stays_large", r="1/2", X=[2, 2], t=0)
    assert "step on line" in str(exploration)
    with pytest.raises(verify.UsageError, match="no counterexample"):
        exploration.script()
