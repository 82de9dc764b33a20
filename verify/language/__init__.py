"""Claims, domains and the loader."""
