"""What a verdict has to trust. Only `theorem.py` makes a `Theorem`, and only `verdict.py` issues a verdict.

Nothing here searches, and nothing here runs a claim's code.
"""
