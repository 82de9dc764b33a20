"""Park, "A lower-bound result on the power of a genetic algorithm". Start with model.py."""
