"""A claim at one size as an expression graph, and its batch evaluator."""
