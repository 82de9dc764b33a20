"""What a claim means, as digests of the user's source and values. Start with `claims.py`."""
