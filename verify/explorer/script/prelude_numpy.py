# mypy: ignore-errors
"""What replaces the definitions of the same names in `prelude.py`, in a script whose arrays are numpy's."""

from fractions import Fraction

import numpy

from verify.explorer.script.prelude import Comparison


def vector(items):
    return numpy.array(items, dtype=object)


def elementwise(function, *arguments):
    return numpy.frompyfunc(function, len(arguments), 1)(*map(vector, arguments))


def compare(left, relation, right):
    if isinstance(left, numpy.ndarray) or isinstance(right, numpy.ndarray):
        return elementwise(lambda a, b: Comparison(a, relation, b), left, right)
    return Comparison(left, relation, right)


def normalize(weights):
    weights = vector(weights) * Fraction(1)
    return weights / weights.sum(axis=-1, keepdims=True)
