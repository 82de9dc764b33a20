"""Each kind of claim through the command, Python and pytest, at a usual size and at ten times that.

The figures are the processor time of all the processes together, start-up included, with one worker.
"""

import json
import tempfile
from pathlib import Path

from measuring import processor_seconds

HEADER = "from verify import *\n"
TIMES = 10


def long_sum(terms):
    return f"""
@claim
@forall(n=Sizes(1), x=lambda n: Vector(Reals(), n))
def c(n, x):
    for k in range({terms}):
        yield sum(x + k) ** 2 <= n * sum((x + k) ** 2)
"""


def orbit(dimension):
    return f"""
@claim
@forall(X=Orbit(lambda x: x / 2 + 1, Vector(Reals(ge=0, le=2), {dimension})), t=Integers(0))
def c(X, t):
    return X[t] <= X[t + 1]
"""


def citations(depth):
    first = "@claim\n@forall(x=Reals())\ndef c0(x):\n    return x * x >= 0\n"
    later = "@claim\n@forall(x=Reals())\ndef c{k}(x):\n    use(c{j})\n    return x * x + {k} >= 0\n"
    return first + "".join(later.format(k=k, j=k - 1) for k in range(1, depth))


def branches(length):
    return f"""
@claim
@forall(x=Vector(Reals(), {length}))
def c(x):
    total = 0
    for v in x:
        if v > 0:
            total += v
    return total >= sum(x)
"""


def equation(length):
    return f"""
@claim(flaw=Flaw("error", "Equal entries give more."))
@forall(x=Vector(Reals(), {length}))
def c(x):
    assume(x @ x == 1)
    return sum(x) ** 2 <= {length} * 0.9
"""


def algebra(length):
    return f"""
@claim
@forall(x=Vector(Reals(), {length}))
def c(x):
    return x @ x >= sum(x[i] * x[i - 1] for i in range({length}))
"""


def analysis(degree):
    return f"""
from math import factorial
@claim
@forall(x=Reals(ge=0))
def c(x):
    return exp(x) >= sum(x**k / factorial(k) for k in range({degree} + 1))
"""


def best_constant(sizes):
    return f"""
@claim(best="K")
@forall(n=Sizes(1, {sizes}), x=lambda n: Vector(Reals(), n))
def c(n, x, K=100):
    return sum(x) ** 2 <= K * (x @ x)
"""


FEATURES = {  # the claims, and their usual size
    "Sums of any length: statements": (long_sum, 2),
    "An orbit at every step: dimension": (orbit, 2),
    "Citations: depth": (citations, 5),
    "A branch in a loop: passes": (branches, 5),
    "An equation as a hypothesis: variables": (equation, 3),
    "A sum of squares: variables": (algebra, 3),
    "A bound on exp: degree": (analysis, 2),
    "A best constant: sizes": (best_constant, 2),
}
CHECK = ["-m", "verify", "check", "--jobs", "1"]
INTERFACES = {
    "Command": [*CHECK, "--json", "results.json"],
    "Python": ["-c", "import verify; verify.check('claims', jobs=1)"],
    "pytest": ["-m", "pytest", "claims", "--verify-jobs", "1"],
    "`replay`": ["-m", "verify", "replay", "results.json", "--jobs", "1"],
}


def row(name, claims, size):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "claims").mkdir()
        Path(folder, "claims", "feature.py").write_text(HEADER + claims(size))
        cells = [f"{processor_seconds(*words, folder=folder):.1f} s" for words in INTERFACES.values()]
        verdict = json.loads(Path(folder, "results.json").read_text())["claims"][-1]["verdict"]
    return f"| {name} | {size} | {verdict} | {' | '.join(cells)} |"


def main():
    print(f"| Claims | Size | Verdict | {' | '.join(INTERFACES)} |\n|---|--:|---|{'--:|' * len(INTERFACES)}")
    for name, (claims, usual) in FEATURES.items():
        for size in usual, TIMES * usual:
            print(row(name, claims, size), flush=True)
