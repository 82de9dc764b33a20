"""A claim as a reader would write it: its domains, its hypotheses and its witnesses. No verdict depends on this."""
