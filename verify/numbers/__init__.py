"""Exact rationals, balls, and the functions on them."""
