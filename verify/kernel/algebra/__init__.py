"""The rule "algebra", for inequalities with polynomials, quotients and roots.

`translation.py` turns a goal into a `System` of signs of polynomials, which `moves.py` refutes: by a sum of squares
(`squares.py`), or by showing that a sum of roots (`radicals.py`) is never negative on the orthant (`orthant.py`).
"""
