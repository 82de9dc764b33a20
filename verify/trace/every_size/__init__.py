"""Runs a claim's text once with symbolic sizes, to get one goal for every size. Start at `goals.py`.

Python cannot do this itself, since one pass of a loop has to stand for every pass. So `statements.py` and
`expressions.py` interpret the source. They know only a part of Python in which nothing is ever changed in place, and
refuse the rest. `agreement.py` then holds the goal against plain runs.
"""
