"""Work units, the workers that run them, the baseline and the proof graph."""
