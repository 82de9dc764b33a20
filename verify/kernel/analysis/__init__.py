"""The rules for exp, log, powers and trigonometry. Read `problems.py`, then `checker.py`."""
