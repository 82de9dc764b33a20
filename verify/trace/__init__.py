"""A claim as a goal, at one size or at every size, and its comparison with plain runs. Start at `tracer.py`."""
