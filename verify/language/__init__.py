"""Claims, statements, and the record of one run. Start at `recorder.py`."""
