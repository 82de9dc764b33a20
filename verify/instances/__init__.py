"""The instances of a claim, and running its function on one. A run is the definition of what it says."""
