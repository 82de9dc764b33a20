"""The options of `verify explore`. It is loaded for `--help`, so it imports nothing heavy."""


def explore() -> None:
    """Explore one claim: its witnesses, its margin, and its proof at a point."""
    raise NotImplementedError
