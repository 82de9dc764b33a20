"""The one language in which claims reach the provers and the batch evaluator.

Read `term.py`, then `goal.py`. All that is known of each operation is one row of `operations.py`.
A goal for every size also has binders and arrays: see `binders.py`.
"""
