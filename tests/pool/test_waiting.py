"""Plans that wait for other plans: in the scheduler alone, and then among the claims of a run."""

import time

import pytest

import verify
from tests.fixtures.driving import write
from verify.plan.claim_record import ClaimRecord
from verify.plan.other_claims import examinations_of
from verify.pool.dispatch import Outcome
from verify.pool.pools import local_pool
from verify.pool.scheduler import drive
from verify.pool.units import Lost, Unit, WaitFor, result_of

any_width = pytest.mark.parametrize("width", [1, 2, 4])


def driven(plans, width, timeout=None):
    """The value of each plan, by name. Each unit runs in a thread here, and is charged one second."""

    def outcome(unit):
        return Outcome(unit.function(*unit.arguments), 1.0)

    with local_pool(width) as pool:
        pool.executor.submit = lambda unit, limit: pool.executor.threads.submit(outcome, unit)
        return dict(zip(plans, drive(list(plans.values()), pool.executor, width, timeout, names=list(plans))))


def waits(*names, after=0.0):
    yield [Unit(time.sleep, after)]
    values = yield WaitFor(names)
    return [value.problem.message if isinstance(value, Lost) else value for value in values]


@any_width
def test_a_plan_gets_the_values_of_earlier_and_later_plans_in_the_order_asked(width):
    plans = {"a": result_of(str, 1), "b": waits("d", "a", "c"), "c": waits("a", after=0.02), "d": waits()}
    assert driven(plans, width) == {"a": "1", "b": [[], "1", ["1"]], "c": ["1"], "d": []}


@any_width
def test_waiting_spends_none_of_the_timeout(width):
    def patient():
        yield WaitFor(("first", "second"))
        return (yield from result_of(str, "in time"))

    plans = {"patient": patient(), "first": waits(), "second": waits()}
    assert driven(plans, width, timeout=1.5)["patient"] == "in time"


@any_width
def test_an_unknown_name_is_lost_alone(width):
    unknown, known = driven({"a": waits("nobody", "b"), "b": result_of(str, 2)}, width)["a"]
    assert "nobody, which is not in this run" in unknown and known == "2"


@any_width
@pytest.mark.parametrize("slow", "abc")
def test_every_plan_in_a_circle_is_told_whichever_closes_it(width, slow):
    asked = {"outside": "a", "a": "b", "b": "c", "c": "a", "own": "own"}
    values = driven({name: waits(other, after=0.02 * (name == slow)) for name, other in asked.items()}, width)
    assert "circular: a waits for b waits for c waits for a." in values["a"][0]
    assert "circular: b waits for c waits for a waits for b." in values["b"][0]
    assert "circular: c waits for a waits for b waits for c." in values["c"][0]
    assert "circular: own waits for own." in values["own"][0]
    assert values["outside"] == [values["a"]]


def test_a_long_chain_of_waits_needs_no_recursion():
    def counts(following):
        (count,) = yield WaitFor((following,))
        return count + 1

    plans = {str(i): counts(str(i + 1)) for i in range(1100)} | {"1100": result_of(int)}
    assert driven(plans, 1)["0"] == 1100


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_claim_can_wait_for_the_examination_of_another(tmp_path, monkeypatch, jobs):
    bodies = dict.fromkeys(["user", "holds", "left", "right", "stray", "misled"], "k < 10")
    bodies |= {"fails": "k < 5", "broken": "missing"}
    text = "".join(f"@claim\n@forall(k=Integers(0, 9))\ndef {n}(k):\n    return {b}\n" for n, b in bodies.items())
    cited = {"user": ["holds", "fails"], "left": ["right"], "right": ["left"], "stray": ["gone"], "misled": ["broken"]}
    seen = []

    def plan(self, alone=ClaimRecord.plan):
        names = cited.get(self.declared.id.removeprefix("w."), [])
        for other in (yield from examinations_of(f"w.{name}" for name in names)):
            if isinstance(other, Lost):
                raise other
            seen.append(other.judgement().verdict)
        yield from alone(self)

    monkeypatch.setattr(ClaimRecord, "plan", plan)
    claims = {claim.id: claim for claim in verify.check(write(tmp_path / "w.py", text), jobs=jobs).claims}
    assert seen == ["proved", "refuted"] and claims["w.user"].verdict == "proved"
    assert {claims[f"w.{name}"].verdict for name in ("left", "right", "stray", "misled")} == {"error"}
    assert "w.left waits for w.right waits for w.left" in claims["w.left"].problem.message
    assert "w.gone, which is not in this run" in claims["w.stray"].problem.message
    assert "w.broken, which ended in an error" in claims["w.misled"].problem.message
