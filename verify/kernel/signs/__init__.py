"""Checks proofs that follow from the signs of polynomials. Start at `checker.py`."""
