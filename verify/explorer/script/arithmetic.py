"""The script as straight-line arithmetic from the claim's trace, under the names that its author uses.

It needs no numpy, however the claim is written, and holds at the sizes of one point only.
"""

import keyword
from collections import Counter
from itertools import groupby
from typing import Any

import numpy as np

from verify.explorer.catalogue import Loaded
from verify.explorer.script import helpers, inputs
from verify.explorer.script.naming import Label, Names
from verify.explorer.script.source import Body
from verify.explorer.script.text import NoScript, comment, fresh_name, main_function, wrapped
from verify.instances.space import Space, TooLarge
from verify.language.variants import Variant
from verify.numbers.state import Tie, Undefined, precision
from verify.numbers.values import Ball, Q
from verify.report.values import values_text
from verify.results import Example
from verify.terms.goal import Step
from verify.terms.term import Term, constant, make, subterms
from verify.trace.interpret import Interpreter
from verify.trace.tracer import NoTrace, Traced, trace_space

MAX_NODES = 20_000
SHORT, LONG = 16, 70  # an expression this short is repeated; one this long is named before it is used
LONGEST = 2000  # and one this long is named at once
PACKED_WIDTH = 92
FEW = 4  # more conditions than this on one line of the claim are listed in brief
LOGIC, SUM, PRODUCT, SIGN, POWER, ATOM = range(6)
INFIX = {"add": ("+", SUM), "sub": ("-", SUM), "mul": ("*", PRODUCT), "div": ("/", PRODUCT)}
RELATIONS = {"lt": "<", "le": "<=", "eq": "=="}


class _Writer:
    def __init__(self, names: Names, roots: list[Term], values: dict[Term, Any]) -> None:
        self.names, self.values = names, values
        self.lines: list[str] = []
        self.texts: dict[Term, tuple[str, int]] = {}  # with the precedence of each
        self.taken = {*helpers.definitions(numpy=False), *keyword.kwlist, "main"}
        self.needed = subterms(roots)
        self.uses = Counter(argument for term in self.needed for argument in term.arguments)
        self.factors = {a for i in self.needed for a in i.arguments if not i.operation == a.operation == "add"}
        self.too_long = any(isinstance(x, Ball) and x.operation == "long" for x in values.values())
        self.stems: dict[tuple[str, int], str] = {}
        self.remarks: set[str] = set()
        self.temporaries = 0

    def reserve(self, name: str) -> str:
        name = fresh_name(name, self.taken)
        self.taken.add(name)
        return name

    def _stem(self, label: Label) -> str:
        """Two calls of one function are told apart by the arguments in which they differ."""
        if (label.name, label.call) not in self.stems:
            labels = (self.names.labels.get(term) for term in self.needed)
            rivals = {other.arguments for other in labels if other and other.name == label.name}
            own = [name for name in label.arguments if not all(name in rival for rival in rivals)]
            self.stems[label.name, label.call] = self.reserve("_".join([label.name, *own[:2]]))
        return self.stems[label.name, label.call]

    def assign(self, term: Term, name: str = "") -> None:
        text, label = self.texts[term][0], self.names.labels.get(term)
        if text.isidentifier() or not term.arguments:
            return
        if label:
            stem = self._stem(label)
            name = self.reserve("_".join([stem, *map(str, label.index)])) if label.index else stem
            if label.remark and label.remark not in self.remarks:
                self.remarks.add(label.remark)
                self.lines += comment(label.remark)
        elif not name:
            self.temporaries += 1
            name = f"t{self.temporaries}"
        if self.too_long and isinstance(self.values.get(term), Ball):
            text = f"rounded({text})"
        name = name if label else self.reserve(name)
        self.lines += wrapped(f"{name} = ", text)
        self.texts[term] = name, ATOM

    def define(self, roots: list[Term]) -> None:
        for term in subterms(roots):
            if term not in self.texts:
                text, _ = self.texts[term] = self._expression(term)
                label = self.names.labels.get(term)
                # A partial sum that two longer sums share means nothing on its own.
                shared = self.uses[term] > 1 and term not in roots and (term in self.factors or len(text) > LONG)
                if len(text) > LONGEST or (label and label.rank <= 2) or (len(text) > SHORT and (label or shared)):
                    self.assign(term)

    def _operand(self, term: Term, least: int, continues: bool = False) -> str:
        if len(self.texts[term][0]) > LONG and not continues:
            self.assign(term)
        text, level = self.texts[term]
        return text if level >= least else f"({text})"

    def _expression(self, node: Term) -> tuple[str, int]:
        operation, operands = node.operation, list(node.arguments)
        if operation == "const":
            return inputs.number_code(Q(*node.value)), SIGN if node.value[0] < 0 else ATOM
        if operation in ("pi", "bool"):
            return "pi" if operation == "pi" else str(node.value), ATOM
        if operation in INFIX:
            return self._infix(operation, operands)
        if operation in ("min", "max"):
            return self._extreme(operation, operands), ATOM
        if operation == "pow" and operands[1] is constant(Q(1, 2)):
            return f"sqrt({self._operand(operands[0], LOGIC)})", ATOM
        if operation == "pow":
            return f"{self._operand(operands[0], ATOM)} ** {self._operand(operands[1], ATOM)}", POWER
        if operation == "neg":
            return f"-{self._operand(operands[0], POWER)}", SIGN
        if operation == "floordiv":
            return f"({self._operand(operands[0], PRODUCT)} // {self._operand(operands[1], SIGN)})", ATOM
        if operation == "not" and operands[0].operation == "eq":
            return " != ".join(self._operand(i, SUM) for i in operands[0].arguments), LOGIC
        texts = [self._operand(term, LOGIC if operation in ("abs", "exp", "log") else SUM) for term in operands]
        if operation == "where":
            bare = operands[0].operation in RELATIONS
            return f"{texts[1]} if {self.texts[operands[0]][0] if bare else texts[0]} else {texts[2]}", LOGIC
        if operation == "not":
            return f"not {texts[0]}", LOGIC
        if operation in (*RELATIONS, "and", "or"):
            return f" {RELATIONS.get(operation, operation)} ".join(texts), LOGIC
        if operation != "abs" and operation not in helpers.definitions(numpy=False):
            raise NoScript(f"a script has no form of {operation}")
        return f"{operation}({', '.join(texts)})", ATOM

    def _infix(self, operation: str, operands: list[Term]) -> tuple[str, int]:
        """A sum or a product runs on without brackets. A longer sum, or a constant factor, comes first."""
        sign, level = INFIX[operation]
        runs_on = [self.texts[i][1] == level and operation in ("add", "mul") for i in operands]
        if operation == "mul" and operands[1].operation == "const" or runs_on == [False, True] and level == SUM:
            operands, runs_on = operands[::-1], runs_on[::-1]
        left = self._operand(operands[0], level, runs_on[0] or self.texts[operands[0]][1] == level == SUM)
        return f"{left} {sign} {self._operand(operands[1], level + (not runs_on[1]), runs_on[1])}", level

    def _extreme(self, operation: str, operands: list[Term]) -> str:
        """Nested calls of min, or of max, become one."""
        opening = f"{operation}("
        runs_on = [i.operation == operation and self.texts[i][0].startswith(opening) for i in operands]
        texts = [
            self.texts[i][0][len(opening) : -1] if on else self._operand(i, LOGIC) for i, on in zip(operands, runs_on)
        ]
        return f"{opening}{', '.join(texts[::-1] if runs_on == [False, True] else texts)})"

    def condition(self, term: Term, named_sides: bool) -> str:
        """In the form that prints its sides."""
        node = term  # or the equation within it
        if node.operation in ("and", "or"):
            parts = [self.condition(argument, named_sides=False) for argument in node.arguments]
            return f"Either({', '.join(parts)})" if node.operation == "or" else f"({' and '.join(parts)})"
        relation = RELATIONS.get(node.operation)
        if node.operation == "not" and node.arguments[0].operation == "eq":
            node, relation = node.arguments[0], "!="
        if relation is None:
            self.define([term])
            return self.texts[term][0]
        sides = list(node.arguments)
        if self.names.flipped.get(term):
            sides, relation = sides[::-1], relation.replace("<", ">")
        self.define(sides)
        if sides[0] == sides[1]:
            self.lines += comment("At these sizes the two sides are one and the same expression.")
        for side, name in zip(sides, ("left", "right")):
            if len(self.texts[side][0]) > (SHORT if named_sides else 2 * SHORT):
                self.assign(side, name if named_sides else "")
        return f'Comparison({self.texts[sides[0]][0]}, "{relation}", {self.texts[sides[1]][0]})'

    def check(self, kind: str, name: str, nodes: list[Term], source: str, remark: str) -> None:
        self.lines.append("")
        if kind == "assume" and len(nodes) > FEW:
            self.define(nodes)
            conditions = [self.texts[node][0] for node in nodes]
        else:
            conditions = [self.condition(node, kind == "state") for node in nodes]
        call, title = {"defined": "require"}.get(kind, kind), f", {inputs.quoted(name)}" if name else ""
        self.lines += comment(f"The claim's line: {source}" if source else "") + comment(remark)
        if len(conditions) == 1:
            self.lines.append(f"{call}({conditions[0]}{title})")
        else:
            listed = [f"{call}([", *(f"    {condition}," for condition in conditions), f"]{title})"]
            brief = '"' not in "".join(conditions)
            self.lines += _packed(f"{call}([", conditions, f"]{title})") if brief else listed


def _packed(start: str, items: list[str], end: str) -> list[str]:
    lines = [start]
    for item in items:
        if len(lines) == 1 or len(lines[-1]) + len(item) > PACKED_WIDTH:
            lines.append("   ")
        lines[-1] += f" {item},"
    return [*lines, end]


def _steps_taken(traced: Traced, interpreter: Interpreter, names: Names) -> list[tuple[int, Step, bool]]:
    """Each with its position and its truth, as far as the run goes at this point."""
    taken = []
    for position, step in enumerate(traced.goal.steps):
        truth = bool(interpreter.value(step.condition))
        settled = step.condition.operation == "bool"
        if not truth and step.kind == "assume":
            break
        if not truth and settled and step.kind == "state" and names.selfsame:
            side, relation = names.selfsame.pop(0)
            step = Step("state", make("lt", side, side), step.name)
            names.flipped[step.condition] = relation == ">"
        elif not truth and settled:
            raise NoScript("at fixed sizes its failure is a constant, so there would be nothing to recompute")
        if not truth or not (settled or step.kind == "defined"):
            taken.append((position, step, truth))
        if not truth and step.kind == "defined":
            break
    return taken


def _groups(taken: list[tuple[int, Step, bool]], names: Names) -> list[tuple[str, str, list[Term], str, str]]:
    """The conditions by the line of the claim that made them. Of many statements, only some that fail."""

    def line(row: tuple[int, Step, bool]) -> tuple[int, str, str]:
        return max((start for start in names.lines if start <= row[0]), default=-1), row[1].kind, row[1].name

    groups, stated = [], {step.condition for _, step, _ in taken if step.kind == "state"}
    # An assert both states its condition and assumes it afterwards.
    taken = [row for row in taken if row[1].kind != "assume" or row[1].name or row[1].condition not in stated]
    many = sum(step.kind == "state" for _, step, _ in taken) > 3 * FEW
    shown: Counter[str] = Counter()
    for (start, kind, name), group in groupby(taken, key=line):
        rows, remark = list(group), ""
        if kind == "state" and (many or len(rows) > FEW):
            total, rows = len(rows), [row for row in rows if not row[2]][: not shown[name]]
            shown[name] += len(rows)
            remark = f"It states {total} conditions, of which this is the first to fail." if total > 1 else ""
        if rows:
            source = "" if kind == "defined" else names.lines.get(start, "")
            groups.append((kind, name, [step.condition for _, step, _ in rows], source, remark))
    return groups


def arithmetic_body(loaded: Loaded, example: Example, fix_integers: bool) -> Body:
    """`fix_integers` treats the `Integers` as sizes, for a claim that loops over one. Raises NoScript."""
    claim, point, names = loaded.claim, loaded.decode(example.values), Names(loaded.claim.code)
    domains = {name: loaded.domain(name, point) for name in point}
    case = {n: point[n] for n, d in domains.items() if d.structural or (fix_integers and d.integer)}
    try:
        with names.watching():
            traced = trace_space(Space(claim, case), Variant(hintless=True))
    except TooLarge as error:
        raise NoScript(str(error)) from None
    except NoTrace as stop:
        raise NoScript(f"it cannot be traced{stop.problem.where} ({stop.problem.message})") from None
    variables = [name for name in point if name not in case]
    leaves = [
        (symbol.term, name, index, np.asarray(point[name], dtype=object)[index])
        for name in variables
        for index, symbol in np.ndenumerate(np.asarray(traced.values[name], dtype=object))
    ]
    interpreter = Interpreter({node: value for node, _, _, value in leaves})
    try:
        with precision(loaded.run(example.values).bits):
            groups = _groups(_steps_taken(traced, interpreter, names), names)
    except (Tie, Undefined) as error:
        raise NoScript(f"its trace cannot be followed at this point ({error})") from None
    writer = _Writer(names, [node for group in groups for node in group[2]], interpreter.values)
    if len(writer.needed) > MAX_NODES:
        raise NoScript(f"its {len(writer.needed):,} operations are too many to read")
    written = {name: writer.reserve(name) for name in variables}
    for node, name, index, _ in leaves:
        writer.texts[node] = written[name] + "".join(f"[{i}]" for i in index), ATOM
    fixed = values_text({name: example.values[name] for name in case})
    lines = comment(
        f"The counterexample. The arithmetic below is written out for {fixed}." if case else "The counterexample."
    )
    for name in variables:
        lines += inputs.assignment(written[name], domains[name], point[name], numpy=False)
    lines += ["", *(line for name in variables for line in inputs.domain_check(name, written[name], domains[name]))]
    if names.constants:
        constants = ", ".join(f"{call} = {value}" for call, value in names.constants.items())
        lines += ["", *comment(f"At these sizes, {constants}.")]
    for group in groups:
        writer.check(*group)
    return Body(main_function(lines + writer.lines).replace("\n\n\n", "\n\n"), [])
