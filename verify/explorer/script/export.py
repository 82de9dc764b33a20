"""Writes the script in the first form that works, and accepts it only after running it against the kernel."""

import ast
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from flint import arb

from verify.errors import UsageError
from verify.explorer.catalogue import Loaded
from verify.explorer.script import helpers
from verify.explorer.script.arithmetic import arithmetic_body
from verify.explorer.script.source import Body, made_exact, source_body
from verify.explorer.script.text import NoScript, comment, joined
from verify.instances.evaluate import Run, holds
from verify.language.comparisons import Comparison
from verify.loading.source_text import names_changed
from verify.numbers.formulas import has_irrational
from verify.numbers.recipes import enclosure
from verify.numbers.state import PRECISIONS, precision
from verify.numbers.values import Ball, Q
from verify.report.scope import listed
from verify.results import FAILING, Example

FORMS = ("auto", "source", "arithmetic")
DIGITS = (50, 400, 3000)  # tried in turn, since a violation may be tiny
AGREEING_DIGITS, ZERO_DIGITS = 20, 40  # that a rounded side must share with ours; with zero
TIMEOUT = 30  # seconds for one run of a script


@dataclass
class Script:
    text: str
    form: str  # "source" or "arithmetic"
    needs: list[str]  # beyond the standard library
    output: str  # what it printed when it was checked
    shows_sides: bool


def standalone_script(loaded: Loaded, example: Example, form: str = "auto") -> Script:
    if form not in FORMS:
        raise UsageError(f"{form!r} is no form of script. Use one of: {', '.join(FORMS)}.")
    if example.evidence.outcome not in FAILING:
        raise UsageError(f"This point is no counterexample to {loaded.id}, so there is no violation to export.")
    if irrational := [name for name, value in loaded.decode(example.values).items() if has_irrational(value)]:
        raise UsageError(
            f"{loaded.id} cannot be exported as a script at this point: {listed(irrational)} must be irrational, and "
            "rounded digits would miss the hypotheses. The LaTeX snippet has its exact values."
        )
    run, scripts, reasons = loaded.run(example.values), [], {}
    for name, make in _attempts(loaded, example, run):
        if form in ("auto", name):
            try:
                scripts.append(_checked(loaded, make(), name, run))
            except NoScript as error:
                reasons[name] = str(error)
                continue
            if scripts[-1].shows_sides and (form != "auto" or set(scripts[-1].needs) <= {"mpmath"}):
                break
    if not scripts:
        why = "; ".join(f"as {name}, {reason}" for name, reason in reasons.items())
        raise UsageError(f"{loaded.id} cannot be exported as a script: {why}. The LaTeX snippet has its values.")
    return min(scripts, key=lambda script: (not script.shows_sides, len(set(script.needs) - {"mpmath"})))


def _outgrows_fractions(run: Run) -> bool:
    """Whether a rational grew too long to keep, as along an orbit."""
    comparisons = [entry.value for entry in run.recorder.entries if isinstance(entry.value, Comparison)]
    pending, seen = [side for value in comparisons for side in (value.left, value.right)], set()
    while pending:
        if isinstance(ball := pending.pop(), Ball) and id(ball) not in seen:
            if ball.operation == "long":
                return True
            seen.add(id(ball))
            pending += ball.arguments
    return False


def _attempts(loaded: Loaded, example: Example, run: Run) -> Iterator[tuple[str, Callable[[], Body]]]:
    """The author's own code reads best, but not at the price of a library."""

    def without_numpy() -> Body:
        body = source_body(loaded, example, numpy=False)
        if "numpy" in _libraries(body.imports):
            raise NoScript("it needs numpy")
        return body

    if _outgrows_fractions(run):  # only this form rounds, and the source might never finish
        yield "arithmetic", partial(arithmetic_body, loaded, example, fix_integers=False)
    yield "source", without_numpy
    yield "arithmetic", partial(arithmetic_body, loaded, example, fix_integers=False)
    yield "arithmetic", partial(arithmetic_body, loaded, example, fix_integers=True)
    yield "source", partial(source_body, loaded, example, numpy=True)


def _libraries(imports: list[str]) -> list[str]:
    return sorted({line.split()[1].partition(".")[0] for line in imports} - sys.stdlib_module_names)


def _checked(loaded: Loaded, body: Body, form: str, run: Run) -> Script:
    imports, definitions = helpers.reached(body.code, body.imports, body.numpy, ("power",) * ("**" in body.code))
    failure = NoScript()
    for digits in DIGITS:
        probed = _run(body.code + "\nmain()", True, helpers=_with_digits(joined(imports + definitions), digits))
        code = made_exact(body.code, {tuple(site): kind for site, kind in probed["sites"]})
        text, needs = _assembled(loaded, Body(code, body.imports, body.numpy), form, digits)
        reply = _run(text, libraries=bool(needs))
        try:
            return Script(text, form, needs, reply["printed"], _agrees(reply, run, "mpmath" in needs))
        except NoScript as error:
            failure = error
            if "mpmath" not in needs:
                break
    raise failure


def _with_digits(text: str, digits: int) -> str:
    return text.replace(f"\nDIGITS = {DIGITS[0]} ", f"\nDIGITS = {digits} ")


def _assembled(loaded: Loaded, body: Body, form: str, digits: int) -> tuple[str, list[str]]:
    imports, definitions = helpers.reached(body.code, body.imports, body.numpy)
    needs, declared = _libraries(imports), loaded.declared
    heading = comment(f"A counterexample to {declared.label or declared.id}.")
    if declared.source:
        heading += comment(f"Its place in the paper: {declared.source}.")
    if declared.statement:
        heading += ["#", *comment("The statement, as it was transcribed: " + " ".join(declared.statement.split()))]
    arithmetic = f"Irrational values are rounded to {digits} digits" if "mpmath" in needs else "All arithmetic is exact"
    libraries = listed(needs) if needs else "nothing but Python 3"
    heading += ["#", *comment(f"This recomputes the hypotheses and both sides. {arithmetic}. It needs {libraries}.")]
    support = _with_digits("# What follows only compares and prints.\n" + joined(definitions), digits)
    if "mpmath" in needs or form == "source":
        support = support.replace("What follows only compares and prints.", "General helpers, the same for any claim.")
    # The mathematics comes first, unless it calls something as it loads.
    top = [node.args if isinstance(node, ast.FunctionDef) else node for node in ast.parse(body.code).body]
    helper_names = {name for text in definitions for name in names_changed(ast.parse(text))}
    loaded_first = [node for statement in top for node in _evaluated_on_load(statement)]
    eager = any(isinstance(node, ast.Call) or getattr(node, "id", None) in helper_names for node in loaded_first)
    sections = [support, body.code] if eager else [body.code, support]
    return "\n\n\n".join(["\n".join([*heading, "", *imports]), *sections, "main()\n"]), needs


def _evaluated_on_load(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    if not isinstance(node, ast.arg | ast.FunctionDef):
        for child in ast.iter_child_nodes(node):
            yield from _evaluated_on_load(child)


def _run(text: str, libraries: bool, **options: str) -> dict[str, Any]:
    """In an interpreter with no site-packages, unless the script says that it needs some."""
    request = json.dumps({"text": text, "path": [path for path in sys.path if path and libraries], **options})
    command = [sys.executable, "-I", "-S", str(Path(__file__).with_name("harness.py"))]
    try:
        with tempfile.TemporaryDirectory() as folder:
            done = subprocess.run(command, input=request.encode(), capture_output=True, timeout=TIMEOUT, cwd=folder)
        reply = json.loads(done.stdout.splitlines()[-1])
    except subprocess.TimeoutExpired:
        raise NoScript(f"it runs for more than {TIMEOUT} s in plain fractions") from None
    except (IndexError, ValueError):
        raise NoScript(f"its interpreter stopped with status {done.returncode}") from None
    if "error" in reply:
        raise NoScript(f"on its own it raises {reply['error']:.200}")
    return reply


def _agrees(reply: dict[str, Any], run: Run, rounded: bool) -> bool:
    """Whether the script shows the sides of what fails. Raises NoScript unless it found what the kernel did."""
    entries, checks = run.recorder.entries, reply["checks"]
    failing = {entry.name for entry in run.broken}
    broken = {kind: {name for k, name, truth, _ in checks if k == kind and not truth} for kind, *_ in checks}
    stopped = any(entry.kind == "assume" and not holds(entry.value) for entry in entries)
    if broken.get("claim", set()) != failing or "VIOLATED" not in reply["printed"]:
        raise NoScript("it does not fail where the claim does")
    if (broken.get("hypothesis") and not stopped) or (run.outcome == "undefined" and not broken.get("definedness")):
        raise NoScript("it does not meet the hypotheses as the claim does")
    shows_sides = True
    for kind, name in [("hypothesis", None), *(("claim", name) for name in failing)]:
        wanted = kind == "hypothesis"
        theirs = [
            s for k, n, truth, sides in checks if (k, truth) == (kind, wanted) and name in (None, n) for s in sides
        ]
        ours = [
            entry.value
            for entry in entries
            if (entry.kind == "assume") == wanted and name in (None, entry.name) and holds(entry.value) is wanted
        ]
        ours = [value for value in ours if isinstance(value, Comparison)]
        if theirs and ours and not any(_same(sides, value, rounded) for sides in theirs for value in ours):
            raise NoScript(f"the sides of its {kind} differ from those that verify computes")
        shows_sides &= wanted or bool(theirs) or not ours
    return shows_sides


def _same(sides: list[str], comparison: Comparison, rounded: bool) -> bool:
    a, b, c, d = (int(part, 16) for part in sides)
    with precision(PRECISIONS[2]):
        return any(
            _close(x, comparison.left, rounded) and _close(y, comparison.right, rounded)
            for x, y in [(Q(a, b), Q(c, d)), (Q(c, d), Q(a, b))]
        )


def _close(theirs: Any, ours: Any, rounded: bool) -> bool:
    if type(theirs) is Q and type(ours) in (int, Q) and not rounded:
        return bool(theirs == ours)
    x, y = enclosure(theirs), enclosure(ours)
    return bool(
        x.overlaps(y)
        or abs(x - y) < abs(y) * arb(10) ** -AGREEING_DIGITS
        or (y.is_zero() and abs(x) < arb(10) ** -ZERO_DIGITS)
    )
