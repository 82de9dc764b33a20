"""Checks millions of instances a second, in floats with rigorous bounds on their errors."""
