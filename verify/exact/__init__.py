"""The boundary around a claim: what is known to be exact gets through, and the rest is refused.

`rewrite.py` turns a claim file's literals, operators and calls into calls of `runtime.py`. Start at `calls.py`, which
decides what may be called, and `admission.py`, which decides what may come back.
"""
