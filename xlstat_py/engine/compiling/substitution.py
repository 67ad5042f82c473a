"""Rewrite a LET with some of its variables replaced by their expressions."""

from __future__ import annotations

from collections.abc import Callable
from itertools import islice

from ...syntax import tree
from ...syntax.tree import Node

_MOST_NODES = 400
"""Variables that each use another twice double the size at every step."""


def _is_variable(node: Node) -> bool:
    return isinstance(node, tree.Name) and node.mark == "_xlpm."


def _replaced(node: Node, values: dict[str, Node]) -> Node:
    if isinstance(node, tree.Name):
        return values.get(node.name.lower(), node) if _is_variable(node) else node
    children = tuple(_replaced(child, values) for child in tree.children(node))
    if isinstance(node, tree.Call):
        return node._replace(args=children)
    if isinstance(node, tree.Chain):
        return node._replace(operands=children)
    if isinstance(node, tree.Unary):
        return node._replace(operand=children[0])
    return tree.Parentheses(children[0]) if isinstance(node, tree.Parentheses) else node


def _is_let(node: Node) -> bool:
    return isinstance(node, tree.Call) and node.name.upper() == "LET"


def _is_range(node: Node) -> bool:
    if isinstance(node, tree.TableReference):
        return "this row" not in node.parts
    return not node.is_cell if isinstance(node, tree.Reference) else isinstance(node, tree.Name) and not node.mark


def without_variables(let: tree.Call) -> list[Node] | None:
    """The expression of each variable, and last the result. None if they bind names themselves or grow too large."""
    names = [name.name.lower() for name in let.args[:-1:2] if isinstance(name, tree.Name) and _is_variable(name)]
    if not names or len(let.args) != 2 * len(set(names)) + 1 or sum(map(_is_let, tree.walk(let))) > 1:
        return None
    values: dict[str, Node] = {}
    found: list[Node] = []
    for name, expression in zip([*names, ""], [*let.args[1::2], let.args[-1]], strict=True):
        found.append(values.setdefault(name, tree.Parentheses(_replaced(expression, values))))
        parts = list(islice(tree.walk(found[-1]), _MOST_NODES))
        calls = [part for part in parts if isinstance(part, tree.Call)]
        if len(parts) == _MOST_NODES or any(call.name.upper() == "LAMBDA" or call.mark == "_xlpm." for call in calls):
            return None
    return found


def with_columns_in_place(let: tree.Call, works_by_element: Callable[[tree.Call], bool]) -> Node | None:
    """Replaces the variables that are ranges, or work on ranges element by element. None if that gains nothing."""

    def has_rows(node: Node) -> bool:
        if isinstance(node, tree.Call) and not works_by_element(node):
            return False
        return _is_range(node) or any(map(has_rows, tree.children(node)))

    declared = [name for part in tree.walk(let) if _is_let(part) for name in tree.children(part)[:-1:2]]
    names = [name.name.lower() for name in declared if isinstance(name, tree.Name) and _is_variable(name)]
    if len(let.args) < 3 or not len(let.args) % 2 or len(set(names)) < len(declared):
        return None
    values: dict[str, Node] = {}
    kept: list[Node] = []
    for at, (name, expression) in enumerate(zip(let.args[:-1:2], let.args[1::2], strict=True)):
        value = _replaced(expression, values)
        # A variable of an outer LET, moved to where a later one has taken its name, would mean that one.
        uses = {part.name.lower() for part in tree.walk(expression) if isinstance(part, tree.Name) and part.mark}
        if next(islice(tree.walk(value), _MOST_NODES, None), None) is not None or uses.intersection(names[at:]):
            return None
        if has_rows(value):
            values[names[at]] = tree.Parentheses(value)
        else:
            kept += [name, value]
    if all(_is_range(tree.children(value)[0]) for value in values.values()):
        return None
    body = _replaced(let.args[-1], values)
    return let._replace(args=(*kept, body)) if kept else body
