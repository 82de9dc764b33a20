"""Enumeration, sampling, search, shrinking and the provers. They only propose."""
