"""Evaluates a graph on exact values, one node at a time, to compare it with a run or with a tape."""

from typing import Any

from verify.numbers.values import RELATIONS, Q, apply
from verify.terms.graph import Node, arguments

COMPARISONS = {"lt": "<", "le": "<=", "eq": "=="}


class Interpreter:
    """Raises Undefined and Tie, as a run does."""

    def __init__(self, nodes: list[Node], variables: dict[int, Any]) -> None:
        self.nodes, self.values = nodes, dict(variables)

    def value(self, root: int) -> Any:
        values, pending = self.values, [root]
        while pending:
            node = self.nodes[pending[-1]]
            missing = [argument for argument in arguments(node) if argument not in values]
            if missing and pending[-1] not in values:
                pending += missing
            elif (index := pending.pop()) not in values:
                values[index] = _operate(node, [values[argument] for argument in arguments(node)])
        return values[root]


def _operate(node: Node, operands: list[Any]) -> Any:
    match node[0]:
        case "const":
            return Q(node[1], node[2])
        case "bool":
            return node[1]
        case "where":
            return operands[1] if operands[0] else operands[2]
        case "not":
            return not operands[0]
        case "and" | "or":
            return all(operands) if node[0] == "and" else any(operands)
        case "lt" | "le" | "eq":
            return RELATIONS[COMPARISONS[node[0]]](*operands)
    return apply(node[0], *operands)
