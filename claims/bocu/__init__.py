"""Bocu, "On the short-term behaviour of genetic algorithms". Start with model.py."""
