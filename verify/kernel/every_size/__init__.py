"""Checks proofs of goals that have binders and arrays, and so hold at every size. Start at `checker.py`.

Here every term has a value: 1 / 0 is 0, so is any other operation where it is undefined, and an array has an entry
at every integer. A goal says by steps of its own that a run meets none of these values.
"""
