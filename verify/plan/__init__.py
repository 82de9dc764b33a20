"""What is done for each claim, in what order, and for how long."""
