"""Whether a claim still says all that it said, judged from two stored meanings, and if not, what changed."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Literal, NamedTuple

from verify.domains.bounds import Bounds
from verify.meaning.claims import ROUNDED
from verify.meaning.reads import VARIABLE
from verify.results import ASSUMES, STATES, Meaning, Range

Relation = Literal["same", "stronger", "unknown"]
MOST_NAMED = 4  # pieces in one message


class Comparison(NamedTuple):
    relation: Relation
    edits: list[str]  # in words
    names: dict[str, str]  # what each earlier variable is called now


def compare_meanings(old: Meaning, new: Meaning) -> Comparison:
    code = _by_statements(old.statements.split(), new.statements.split())
    names = _names(old, new, by_position=code != "unknown")
    data = [name for name, state in old.inputs.items() if new.inputs.get(name, state) != state]
    if old.digest == new.digest and not data:
        return Comparison("same", [], names)
    domains = {names[name]: _by_table(was, new.domains.get(names[name])) for name, was in old.domains.items()}
    found = {code, *domains.values(), "unknown" if data else "same"}
    relation: Relation = "unknown" if "unknown" in found else "stronger" if "stronger" in found else "same"
    constants = list(_changed_constants(old, new))
    if relation == "unknown":
        relation = _by_goals(old, new)
        # A value that changed and left no mark on the goals was used up in tracing, where they cannot see.
        if relation == "same" and (data or constants):
            relation = "unknown"
    edits = [_input_text(name) for name in data]
    if code != "same":
        edits += [*constants, *_changed_code(old, new)] or ["a function or a value that it uses is another one now"]
    for name, was in old.domains.items():
        if domains[names[name]] == "unknown":
            edits.append(_domain_text(names[name], was, new.domains.get(names[name])))
        elif domains[names[name]] == "stronger":
            edits.append(f"the domain of {names[name]} is wider")
    return Comparison(relation, edits[:MOST_NAMED] + ["and more"] * (len(edits) > MOST_NAMED), names)


def _names(old: Meaning, new: Meaning, by_position: bool) -> dict[str, str]:
    pairs = zip(old.domains, new.domains)
    renamed = {a: b for a, b in pairs if by_position or (a not in new.domains and b not in old.domains)}
    return {name: renamed.get(name, name) for name in old.domains}


def _by_statements(old: list[str], new: list[str]) -> Relation:
    """A hypothesis may go, and a statement may come. So may anything at the end, since it guards nothing earlier."""
    old, new = _in_order(old), _in_order(new)
    if old == new:
        return "same"
    reached = {0}  # how many of the new statements may stand for the old ones so far
    for statement in old:
        for position, added in enumerate(new):
            if position in reached and added.startswith(STATES):
                reached.add(position + 1)
        matched = {position + 1 for position in reached if new[position : position + 1] == [statement]}
        reached = matched | reached if statement.startswith(ASSUMES) else matched
    return "stronger" if reached and old else "unknown"


def _in_order(statements: list[str]) -> list[str]:
    """Neighbouring hypotheses may change places, and so may neighbouring statements."""
    runs = groupby(statements, lambda statement: statement[0])
    return [statement for kind, run in runs for statement in (sorted(run) if kind in (ASSUMES, STATES) else run)]


def _by_table(old: Range, new: Range | None) -> Relation:
    if new is not None and old.digest == new.digest:
        return "same"
    if new is None or not old.table or any(_lost_rows(old, new)):
        return "unknown"
    return "stronger" if any(_lost_rows(new, old)) else "same"


def _lost_rows(old: Range, new: Range) -> Iterator[tuple[str, str, str | None]]:
    """Each row that is no longer covered, with its ends then and now."""
    now = {row: ends for ends, rows in new.table.items() for row in rows.split()}
    for ends, rows in old.table.items():
        yield from ((row, ends, now.get(row)) for row in rows.split() if row not in now or not _covers(now[row], ends))


def _covers(now: str, earlier: str) -> bool:
    (ends, *only), (earlier_ends, *earlier_only) = now.split("; "), earlier.split("; ")
    if not set(only) <= set(earlier_only):
        return False
    rounded, earlier_rounded = ends.partition(ROUNDED)[0], earlier_ends.partition(ROUNDED)[0]
    if rounded == earlier_rounded:
        return ends == earlier_ends
    with suppress(ValueError):
        return Bounds.decode(rounded).covers(Bounds.decode(earlier_rounded))
    return False


def _by_goals(old: Meaning, new: Meaning) -> Relation:
    if not (old.goals and new.goals):
        return "unknown"
    if old.goals == new.goals:
        return "same"
    if old.cases and set(old.cases.split()) <= set(new.cases.split()):
        return "stronger"
    if not (old.steps and new.steps):
        return "unknown"
    before, after = _obligations(old.steps), _obligations(new.steps)
    return "unknown" if not _implies(after, before) else "same" if _implies(before, after) else "stronger"


def _obligations(steps: str) -> list[tuple[str, frozenset[str]]]:
    """Each statement, with the domain and the hypotheses that guard it."""
    found = []
    for case in steps.split("; "):
        guards = frozenset(case.split()[:1])
        for step in case.split()[1:]:
            if step.startswith(ASSUMES):
                guards |= {step}
            else:
                found.append((step, guards))
    return found


def _implies(these: list[tuple[str, frozenset[str]]], those: list[tuple[str, frozenset[str]]]) -> bool:
    return all(any(own == step and fewer <= guards for own, fewer in these) for step, guards in those)


def _pieces(meaning: Meaning) -> dict[str, str]:
    return {name: text for name, _, text in (piece.rpartition("=") for piece in meaning.pieces.split())}


def _changed_constants(old: Meaning, new: Meaning) -> Iterator[str]:
    before, after = _pieces(old), _pieces(new)
    for name, was in before.items():
        if not name.endswith("()") and (now := after.get(name, was)) != was:
            yield f"the value of {name} changed" if "#" in was + now else f"{name} was {was}, and is now {now}"


def _changed_code(old: Meaning, new: Meaning) -> Iterator[str]:
    before, after = _pieces(old), _pieces(new)
    edited = [name for name, was in before.items() if name.endswith("()") and after.get(name, was) != was]
    yield from (f"{_piece_text(name)} was edited" for name in edited)
    if not edited:  # a piece that was only renamed or moved has the same digest
        for these, those, verb in ((before, after, "no longer"), (after, before, "now")):
            alone = [name for name, text in these.items() if name not in those and text not in those.values()]
            yield from (f"it {verb} uses {_piece_text(name)}" for name in alone)


def _piece_text(name: str) -> str:
    file, _, function = name.removesuffix("()").rpartition(":")
    return "its own code" if name == "()" else f"{function} in {file}" if file else name


def _input_text(name: str) -> str:
    what = f"the environment variable {name[1:]}" if name.startswith(VARIABLE) else f"the data file {name}"
    return f"{what} changed"


def _domain_text(name: str, old: Range, new: Range | None) -> str:
    if new is None:
        return f"the variable {name} is gone"
    for row, was, now in _lost_rows(old, new) if new.table else ():
        values = row.partition(":")[0].split(",")
        where = f" at {', '.join(map(' = '.join, zip(old.follows, values)))}" if values[0] else ""
        if now is None:
            return f"the domain of {name} has lost a value or has another shape{where}"
        if _ends_text(was) == _ends_text(now):
            return f"an end of the domain of {name} has moved, by less than its rounding{where}"
        return f"the domain of {name} was {_ends_text(was)}, and is now {_ends_text(now)}{where}"
    return f"the domain of {name} was edited"


def _ends_text(ends: str) -> str:
    return ", ".join(part.partition(ROUNDED)[0] for part in ends.split("; ") if part) or "unrestricted"
