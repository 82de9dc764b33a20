"""Tries the closed irrational ends of domains, such as the pi of `Reals(le=pi)`, which no rational instance reaches."""

import random
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from verify.domains.array_rules import Ascending, Each, Mirrored
from verify.domains.base import Domain
from verify.domains.bounds import Bounds
from verify.hunt.prepared_case import PreparedCase
from verify.instances.evaluate import evaluate
from verify.instances.space import Point, Space
from verify.instances.ties import hides_failure
from verify.numbers.text import decimal
from verify.numbers.values import Ball, approximate
from verify.results import FAILING
from verify.usercode.copies import fresh

PROBES = 32
LOOKS = 4  # at domains that follow other variables, to see whether they have such an end
SIMPLEST = 8  # the other variables take each weight from among so many


def doubt_at_ends(prepared: PreparedCase) -> str:
    """Why the claim may fail at such an end, or "". Where algebra can show that, `touching.py` gives a witness."""
    space = prepared.space
    if space.regular and not any(map(_irrational_ends, space.fixed.values())):
        return ""
    found = False
    for seed in range(PROBES):
        moved: dict[str, Ball] = {}
        build = partial(_point, space, seed, moved)
        with suppress(Exception):  # a domain that raises is for the other engines to report
            build()
        found |= bool(moved)
        if moved:
            run = evaluate(prepared.claim, build, prepared.variant)
            if run.outcome in FAILING or (run.outcome == "tie" and hides_failure(run, build)):
                where = ", ".join(f"{name} = {decimal(end)}" for name, end in moved.items())
                return f"it seems to fail at the closed irrational end {where}; open that end, or state it separately"
        elif not (found or space.regular) and seed >= LOOKS:
            break
    return ""


def _irrational_ends(domain: Domain) -> list[Ball]:
    bounds = domain.innermost.rule(Bounds) or Bounds()
    ends = ((bounds.lo, bounds.lo_open), (bounds.hi, bounds.hi_open))
    return [end for end, is_open in ends if isinstance(end, Ball) and not is_open]


def _point(space: Space, seed: int, moved: dict[str, Ball]) -> Point:
    """A simple instance, with some of its numbers moved to an end. `moved` receives their variables."""
    source, values = random.Random(seed), {name: fresh(value) for name, value in space.case.items()}
    for name in space.names:
        domain = space.domain(name, values)
        weights = [knob.nth(source.randrange(min(SIMPLEST, knob.hi - knob.lo + 1))) for knob in domain.knobs()]
        values[name] = fresh(domain.build(weights))
        if (ends := _irrational_ends(domain)) and (seed == 0 or source.getrandbits(1)):
            moved[name] = source.choice(ends)
            values[name] = _moved(domain, values[name], moved[name], source)
    return values


def _moved(domain: Domain, value: Any, end: Ball, source: random.Random) -> Any:
    """It changes an array in place."""
    if not (each := domain.rule(Each)):
        return end
    if domain.rule(Mirrored):
        i, j = source.randrange(len(value)), source.randrange(len(value))
        value[i, j] = value[j, i] = end
        return value
    places = list(np.ndindex(each.outer))
    for place in source.sample(places, source.randint(min(1, len(places)), len(places))):
        value[place] = _moved(each.element, value[place], end, source)
    if domain.rule(Ascending):
        value[:] = sorted(value, key=approximate)
    return value
