"""Exports a counterexample as a script that runs without verify. Start at `export.py`."""
