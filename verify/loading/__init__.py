"""Claim files and their helpers, loaded from source and rewritten."""
