"""The signs that a number may have, as a mask of three bits, and the arithmetic of such sets."""

NEGATIVE, ZERO, POSITIVE = SIGNS = 1, 2, 4
NONPOSITIVE, NONZERO, NONNEGATIVE = NEGATIVE | ZERO, NEGATIVE | POSITIVE, ZERO | POSITIVE
ANY = NEGATIVE | ZERO | POSITIVE


def negated(signs: int) -> int:
    return signs & ZERO | (POSITIVE if signs & NEGATIVE else 0) | (NEGATIVE if signs & POSITIVE else 0)


def multiplied(a: int, b: int) -> int:
    return (b if a & POSITIVE else 0) | (negated(b) if a & NEGATIVE else 0) | (ZERO if a & ZERO and b else 0)


def raised(signs: int, exponent: int) -> int:
    """To a power other than 0, where that is defined."""
    if exponent < 0:
        signs &= NONZERO
    return signs if exponent % 2 else signs & ZERO | (POSITIVE if signs & NONZERO else 0)


def added(a: int, b: int) -> int:
    if ZERO in (a, b):
        return b if a == ZERO else a
    for side, strict in ((NONNEGATIVE, POSITIVE), (NONPOSITIVE, NEGATIVE)):
        if not (a | b) & ~side:
            return (a | b) & strict | a & b & ZERO
    return ANY
