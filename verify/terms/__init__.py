"""The one language in which claims reach the provers and the batch evaluator."""
