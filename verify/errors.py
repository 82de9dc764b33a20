"""The two errors that users meet. Each message names the cause and the remedy."""


class UsageError(Exception):
    """The call cannot be carried out at all: exit status 2."""


class ClaimError(Exception):
    """One claim misuses the language: its verdict is `error`."""
