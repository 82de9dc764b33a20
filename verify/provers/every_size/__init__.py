"""Searches for the proofs that `verify.kernel.every_size` checks. Nothing here is trusted.

`attempts.py` tries a direct proof and each induction. `search.py` proves one condition: by `ground.py`, which picks
instances of the known facts and asks Z3 which of them clash; or else by `sums.py` and `rewriting.py`, which bring in
the lemmas of `library.py`. For a step of the goal there are also `spreading.py` and, last, `estimates.py`. `writing.py`
then finds a certificate for each leaf, and writes the proof down.
"""
