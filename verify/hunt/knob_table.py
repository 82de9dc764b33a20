"""The columns of the table that describes each weight, which `search` writes and `moves` reads."""

LO, HI, DIVISOR, FIRST, COUNT, TWIN = range(6)
