"""A formula as people type it and as a file stores it. The two differ for everything newer than Excel 2007."""

from __future__ import annotations

import re
from collections.abc import Callable

from ..values.cells import Scalar
from ..values.phrases import quoted
from . import tree
from .addresses import quote_sheet
from .function_names import BUILT_IN, FILE_PREFIXES, STORED_NAMES, declares
from .parser import bare_name, parse_stored
from .shape import Shape
from .tokens import FormulaError, Token, tokenize
from .tree import Node

_AS_SIGNS = {"ANCHORARRAY(": ("", "#"), "SINGLE(": ("@", "")}
_OPERANDS = {"prefix", "cells", "rows", "cols", "name", "table", "error", "number", "text", "function", "(", "{"}


def _is_one_operand(tokens: list[Token], or_range: bool) -> bool:
    """Whether the tokens up to the closing parenthesis would stay together without it."""
    depth, outermost = 0, []
    for token in tokens:
        if not depth:
            if token.kind == ")":
                break
            outermost.append("sign" if bare_name(token.text or " ") in _AS_SIGNS and not or_range else token.kind)
        depth += (token.kind in ("function", "(", "{")) - (token.kind in (")", "}"))
    kinds = [kind for kind in outermost if kind != "prefix"]
    return bool(kinds) and set(kinds) <= _OPERANDS | {":"} and (or_range or len(kinds) == 1)


def displayed(text: str) -> str:
    """A stored formula as Excel's formula bar shows it, with `=`."""
    if "_xl" not in text and "[#This Row]" not in text:
        return f"={text}"
    try:
        tokens = tokenize(text)
    except FormulaError:
        return f"={text}"
    pieces, closers, done = ["="], [], 0
    for at, token in enumerate(tokens):
        shown = bare_name(token.text) if token.kind in ("function", "name") else token.text
        if token.kind in ("function", "("):
            has_sign = shown in _AS_SIGNS and _is_one_operand(tokens[at + 1 :], shown == "SINGLE(")
            shown, closer = _AS_SIGNS[shown] if has_sign else (shown, ")")
            closers.append(closer)
        elif token.kind == ")" and closers:
            shown = closers.pop()
        elif token.kind == "name" and token.text.startswith("_xlop.") and shown != token.text:
            shown = f"[{shown}]"
        elif token.kind == "table":
            shown = shown.replace("[[#This Row],", "[@")
        pieces += [text[done : token.start], shown]
        done = token.start + len(token.text)
    return "".join(pieces)


def _literal(value: Scalar) -> str:
    if isinstance(value, str):
        return quoted(value)
    return str(value).upper().removesuffix(".0")


def spelled_prefix(prefix: tree.Prefix | None) -> str:
    if prefix is None:
        return ""
    sheets = [name for name in (prefix.sheet, prefix.last_sheet) if name]
    text = (f"[{prefix.book}]" if prefix.book else "") + ":".join(sheets)
    return f"{text}!" if all(quote_sheet(name) == name for name in sheets) else "'" + text.replace("'", "''") + "'!"


def spelled_table_part(node: tree.TableReference) -> str:
    """What follows the table's name."""
    columns = dict.fromkeys(name for name in (node.first_column, node.last_column) if name is not None)
    span = ":".join("[" + re.sub(r"([\[\]#'])", r"'\1", name) + "]" for name in columns)
    items = [f"[#{part.title()}]" for part in node.parts] + [span] * bool(span)
    return items[0] if len(items) == 1 and len(columns) < 2 else f"[{','.join(items)}]"


def declared(node: Node) -> tuple[str, bool] | None:
    """The variable that an argument of LET or LAMBDA declares, and whether it is optional."""
    if isinstance(node, tree.TableReference) and node.table is None and node.first_column:
        node = parse_stored(node.first_column).tree or node
        return (node.name, True) if isinstance(node, tree.Name) and node.prefix is None else None
    return (node.name, node.optional) if isinstance(node, tree.Name) and node.prefix is None else None


class StoredSpelling:
    """`table` names the table around the formula's cell, for references such as `[@Price]`."""

    def __init__(self, shape: Shape, is_function: Callable[[str], bool], is_name: Callable[[str], bool], table: str):
        self._shape, self._is_function, self._is_name, self._table = shape, is_function, is_name, table
        self.text = "" if shape.tree is None else self._spell(shape.tree, frozenset())

    def _slot(self, param: int) -> str:
        slot = self._shape.slots[param]
        return self._shape.text[slot.start : slot.end].upper()

    def _spell(self, node: Node, variables: frozenset[str]) -> str:
        parts = [] if isinstance(node, tree.Call) else [self._spell(child, variables) for child in tree.children(node)]
        match node:
            case tree.Constant():
                return _literal(node.value)
            case tree.Number():
                return self._slot(node.param)
            case tree.ArrayConstant():
                return "{" + ";".join(",".join(map(_literal, row)) for row in node.rows) + "}"
            case tree.Reference():
                corners = [(node.first_col, node.first_row), (node.last_col, node.last_row)][: 2 - node.is_cell]
                spelled = ["".join("$" * (not c.relative) + self._slot(c.param) for c in pair if c) for pair in corners]
                return spelled_prefix(node.prefix) + ":".join(spelled)
            case tree.Name() if node.prefix is None and node.name.lower() in variables:
                return f"_xlpm.{node.name}"
            case tree.Name() if not (node.prefix or self._is_name(node.name)) and self._is_function(node.name.upper()):
                return f"_xleta.{node.name.upper()}"
            case tree.Name():
                return spelled_prefix(node.prefix) + node.name
            case tree.TableReference():
                return spelled_prefix(node.prefix) + self._table_reference(node)
            case tree.Call():
                return self._call(node, variables)
            case tree.Invocation():
                return f"{parts[0]}({','.join(parts[1:])})"
            case tree.Unary():
                return f"{parts[0]}%" if node.operator == "%" else node.operator + parts[0]
            case tree.Chain():
                for at, sign in enumerate(node.operators):
                    # Start:Data!B2 would be read as a run of sheets, and In:Out as columns.
                    is_name = sign == ":" and isinstance(node.operands[at], tree.Name)
                    if is_name and len(tokenize(f"{parts[at]}:{parts[at + 1]}")) < len(
                        tokenize(parts[at]) + tokenize(parts[at + 1])
                    ):
                        parts[at] = f"({parts[at]})"
                return "".join(sign + part for sign, part in zip(("", *node.operators), parts, strict=True))
            case tree.Parentheses():
                return f"({parts[0]})"
        return ""

    def _table_reference(self, node: tree.TableReference) -> str:
        if not (node.table or self._table):
            raise FormulaError("a column in brackets needs its table's name outside the table")
        return (node.table or self._table) + spelled_table_part(node)

    def _callee(self, node: tree.Call, variables: frozenset[str]) -> str:
        """A call means Excel's own function even where a variable has its name."""
        name = node.name.upper()
        if node.mark in ("_xll.", "_xludf."):
            return node.mark + node.name
        if node.name.lower() in variables and (node.mark == "_xlpm." or name not in BUILT_IN):
            return f"_xlpm.{node.name}"
        if name in BUILT_IN or self._is_function(name):
            return FILE_PREFIXES.get(name, "") + STORED_NAMES.get(name, name)
        return node.mark + node.name if node.mark.startswith("_xlfn.") else node.name

    def _call(self, node: tree.Call, variables: frozenset[str]) -> str:
        callee, args, inner = self._callee(node, variables), [], variables
        function = callee.removeprefix("_xlfn.")
        for at, arg in enumerate(node.args):
            if declares(function, at):
                variables = inner  # A variable of LET is not in scope in its own value.
            if at < len(node.args) - 1 and declares(function, at) and (variable := declared(arg)):
                inner |= {variable[0].lower()}
                args.append(("_xlop." if variable[1] else "_xlpm.") + variable[0])
            else:
                args.append(self._spell(arg, variables))
        return f"{callee}({','.join(args)})"
