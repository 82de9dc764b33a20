"""The explorer: one claim, at its witness or at values of your own."""
