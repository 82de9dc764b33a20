"""Lets the plan of one claim wait for the finished examinations of others in the run."""

from collections.abc import Iterable

from verify.plan.examination import Examination
from verify.pool.units import Lost, Plan, WaitFor


def examinations_of(ids: Iterable[str]) -> Plan[list[Examination | Lost]]:
    """Each claim's main examination, which is shared and must not be changed.

    A `Lost` stands for one that is not in the run or that broke down, and for all of them if the wait is circular.
    Raise it to make that this claim's error.
    """
    return (yield WaitFor(tuple(ids)))
