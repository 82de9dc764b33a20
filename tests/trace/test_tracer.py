"""A trace means what a run means, or there is none and the line is named."""

import pytest

from verify.instances.space import Space
from verify.trace.tracer import NoTrace, trace_space


@pytest.fixture
def trace_body(load_claims):
    def trace(body):
        source = f"@claim\n@forall(x=Reals(), k=Integers(), v=Vector(Reals(), 3))\ndef c(x, k, v):\n    {body}"
        return trace_space(Space(load_claims(source).c, {})).goal

    return trace


@pytest.mark.parametrize(
    "body",
    [
        "return 0 < x < 1",
        "return x > 0 and k > 0 or not x < k",
        "return min(v) <= max(x, 0, k) <= v.max() + np.min(v)",
        "return all(a < x for a in v) or any([a > 1 for a in v]) or (v > 0).all()",
        "return (x if x > 0 else -x) >= 0",
        "return sum(a > 0 for a in v) + k % 2 <= floor(x) + int(x)",
        "assert x > 0; return implies(all(v > 0), v @ v >= np.prod(v))",
        "return where(x > 0, 1, 2) * sqrt(abs(x)) <= exp(x) + pi * np.sqrt(v * v)",
        "return np.sum(np.diff(v > 0)) < 2",
        "return x != 0 and 1 / x > 0",
        "return (1 / x if x else 0) >= 0",
        "return all(1 / a > 0 for a in v)",
        "return 0 <= v[0] <= sqrt(v[1])",
        "return sum(1 / a for a in v if a > 0) >= 0",
    ],
)
def test_traceable(trace_body, body):
    assert any(step.kind == "state" for step in trace_body(body).steps)


@pytest.mark.parametrize(
    "body",
    [
        "return [True, False][k]",
        "return len({x, k}) > 1",
        "return sorted(v, key=abs)[0] <= x",
        "return np.inner(v > 0, v < 1) < 2",
        "return k >> 1 < 2",
        "return isinstance(k, int)",
        "return type(k) is int",
        "return (x > 0) is True",
        "return len(str(k)) < 5",
        "return hasattr(x, 'denominator')",
        "return x > 0 and v[5] > 0",
        "rest = iter(v); return any(a > 0 for a in rest) and all(a < 0 for a in rest)",
        "seen = []; return (x > 0 or seen.append(1) is None) and not seen",
        "return k & 1 == 0",
    ],
)
def test_untraceable_names_the_line(trace_body, body):
    with pytest.raises(NoTrace) as stop:
        trace_body(body)
    assert stop.value.problem.frames[-1].source == body


def test_a_caught_abandonment_still_abandons(trace_body):
    with pytest.raises(NoTrace):
        trace_body("try:\n        bool(x > 0) and print()\n    except BaseException:\n        pass\n    return True")


def test_an_unused_or_cancelled_quotient_must_be_defined(trace_body):
    assert [step.kind for step in trace_body("unused = 1 / x; return 0 * (1 / k) == 0").steps] == [
        "defined",
        "defined",
        "state",
    ]
