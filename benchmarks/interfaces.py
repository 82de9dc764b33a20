"""Seconds and peak megabytes through each interface, as the claims grow in number and in size.

In brackets is the time as a multiple of that of version 0.1.0, in the same run.
"""

import tempfile
from pathlib import Path

from measuring import measure, released_source

HEADER = "from verify import Flaw, Integers, Reals, Sizes, Vector, assume, claim, forall\n"
# In turn: proved by a certificate, refuted, and proved by enumeration.
KINDS = [
    """
@claim
@forall(n=Sizes(1, {size}), x=lambda n: Vector(Reals(gt=0), n))
def c{k}(n, x):
    return sum(x) / n + {k} >= n / sum(1 / v for v in x)
""",
    """
@claim(flaw=Flaw("error", "The left side grows."))
@forall(x=Reals(ge=0), y=Reals(ge=0))
def c{k}(x, y):
    return x * y + x <= {k} + y
""",
    """
@claim
@forall(a=Integers(0, 30), b=Integers(1, 30))
def c{k}(a, b):
    assume(a % b == 0)
    return (a * {k}) % b == 0
""",
]
# The name, the number of claims, their largest size, and the number of runs.
ROWS = [("1, n to 3", 1, 3, 5), ("1, n to 30", 1, 30, 3), ("100", 100, 3, 2), ("1,000", 1000, 3, 1)]
COMMANDS = {
    "`check`": ["-m", "verify", "check", "--json", "results.json"],
    "`report --from`": ["-m", "verify", "report", "--from", "results.json"],
    "`replay`": ["-m", "verify", "replay", "results.json"],
    "`explore`": ["-m", "verify", "explore", "many.c0", "--from", "results.json"],
    "`verify.check`": ["-c", "import verify; verify.check('claims')"],
    "`pytest`": ["-m", "pytest", "claims"],
}


def timings(claims, size, source=None):
    """For each command, its seconds and megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "claims").mkdir()
        text = HEADER + "".join(KINDS[k % 3].format(k=k, size=size) for k in range(claims))
        Path(folder, "claims", "many.py").write_text(text)
        return [measure(*words, folder=folder, source=source) for words in COMMANDS.values()]


def row(name, claims, size, repeats, released):
    """The best of so many runs, with the two versions in turn."""
    runs = [(timings(claims, size), timings(claims, size, released)) for _ in range(repeats)]
    ours, theirs = (map(min, zip(*version)) for version in zip(*runs))
    cells = [f"{now:.1f} s ({now / then:.2f}), {peak:.0f} MB" for (now, peak), (then, _) in zip(ours, theirs)]
    return f"| {name} | {' | '.join(cells)} |"


def main():
    with released_source() as released:
        row("to warm the caches", 1, 3, 1, released)
        print(f"`verify --help`: {measure('-m', 'verify', '--help')[0]:.2f} s\n")
        print(f"| Claims | {' | '.join(COMMANDS)} |\n|---|{'--:|' * len(COMMANDS)}")
        for settings in ROWS:
            print(row(*settings, released), flush=True)
