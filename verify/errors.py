"""The errors that users meet. Each message names the cause and the remedy."""

INTERRUPTED = 130  # the exit status after Ctrl-C


class UsageError(Exception):
    """The call cannot be carried out at all: exit status 2."""


class ClaimError(Exception):
    """One claim misuses the language: its verdict is `error`."""


class Disagreement(Exception):
    """Two ways of checking one claim disagree. Its verdict is `error`, since neither can be trusted."""

    def __init__(self, what: str) -> None:
        super().__init__(
            f"INTERNAL ERROR: {what}. If the claim depends on its variables alone (no random numbers, "
            "no state kept between calls), this is a bug in verify: please report it."
        )
