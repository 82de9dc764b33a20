"""The domains of variables. `base.Domain` says what a new one must provide."""
