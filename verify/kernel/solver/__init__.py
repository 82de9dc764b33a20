"""Z3, as an oracle. A theorem from here says that it trusts the solver."""
