"""Tokens to a tree, with Excel's precedence."""

from __future__ import annotations

import re

from ..values.cells import LARGEST, SMALLEST, Scalar
from ..values.coercion import LOGICALS
from ..values.errors import ERRORS_BY_TEXT, REF
from ..values.remembering import remembered
from . import tree
from .addresses import column_index, unquote_sheet
from .function_names import FILE_PREFIXES, declares
from .prefixes import split_mark, with_prefixes
from .shape import COL, NUMBER, ROW, Shape, Slot
from .tokens import COORDINATE, FormulaError, Token, tokenize
from .tree import Node

MAX_NESTING = 200
"""Of parentheses, functions and signs together. Excel itself stops at 64 functions."""

MAX_STORED_LENGTH = 100_000
"""Excel shows at most 8,192 characters, and stores prefixes besides."""
KEPT_SHAPES, LONGEST_KEPT = 2048, 300
"""How many parsed formulas are kept for later workbooks, and of how many characters."""
_PRECEDENCE = {"=": 1, "<>": 1, "<": 1, ">": 1, "<=": 1, ">=": 1, "&": 2, "+": 3, "-": 3, "*": 4, "/": 4, "^": 5}
_ENDS_OPERAND = {*_PRECEDENCE, ",", ")", "end"}
_STARTS_REFERENCE = {"cells", "rows", "cols", "prefix", "name", "table", "function", "(", "error"}
_BOOK = r"(?s)(.*)\[([^\]]*)\](.*)"
_TABLE_ITEM = r"\[((?:'.|[^\[\]'])*)\]|((?:'.|[^\[\]',: ])(?:'.|[^\[\]',:])*)"


def parse(text: str) -> Shape:
    """Parse a formula. Raises FormulaError."""
    return _Parser(text).shape()


@remembered(KEPT_SHAPES, LONGEST_KEPT)
def parse_stored(text: str) -> Shape:
    """Parse a formula from a file, where one that we cannot read must not stop the others."""
    try:
        parser = _Parser(text)
        shape = parser.shape()
        if parser.may_lack_prefix and (mended := with_prefixes(text)) != text:
            shape.tree, shape.lacks_prefix = parse(mended).tree, True
    except FormulaError as error:
        return Shape(text, None, [], f"the formula cannot be read: {error}")
    return shape


def bare_name(name: str) -> str:
    """A function's or a variable's name as Excel shows it."""
    return split_mark(name)[1]


class _Parser:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_STORED_LENGTH:
            raise FormulaError(f"it has more than {MAX_STORED_LENGTH:,} characters")
        self.text, self.tokens = text, tokenize(text)[::-1]
        self.token = self.tokens.pop()
        self.slots: list[Slot] = []
        self.depth = 0
        self.may_lack_prefix = False

    def shape(self) -> Shape:
        self.accept("=")  # Some libraries store it.
        root = self.union()
        self.expect("end")
        return Shape(self.text, root, self.slots)

    def take(self) -> Token:
        token = self.token
        if self.tokens:
            self.token = self.tokens.pop()
        return token

    def accept(self, kind: str) -> bool:
        return self.token.kind == kind and bool(self.take())

    def expect(self, kind: str) -> None:
        if not self.accept(kind):
            raise self.unexpected(self.token)

    def unexpected(self, token: Token) -> FormulaError:
        if token.kind == "end":
            return FormulaError("it ends too soon")
        hint = " (arguments are separated by commas)" if token.kind == ";" else ""
        return FormulaError(f"unexpected {token.text!r} at character {token.start + 1}{hint}")

    def union(self) -> Node:
        operands = [self.expression()]
        while self.accept(","):
            operands.append(self.expression())
        return _chain(",", operands)

    def expression(self, floor: int = 1) -> Node:
        node = self.signed()
        while self.accept("%"):
            node = self.nested(tree.Unary("%", node))
        while (level := _PRECEDENCE.get(self.token.kind, 0)) >= floor:
            operators, operands = [], [node]
            while _PRECEDENCE.get(self.token.kind) == level:
                operators.append(self.take().kind)
                operands.append(self.expression(level + 1))
            node = tree.Chain(tuple(operators), tuple(operands))
        return node

    def nested(self, node: Node) -> Node:
        """Bound the postfix forms, which deepen the tree without deepening the parser."""
        inner, depth = node, self.depth
        while isinstance(inner, tree.Unary | tree.Invocation):
            inner, depth = inner.operand if isinstance(inner, tree.Unary) else inner.callee, depth + 1
        self.check_depth(depth)
        return node

    def check_depth(self, depth: int) -> None:
        if depth > MAX_NESTING:
            raise FormulaError(f"it is nested more than {MAX_NESTING} deep")

    def signed(self) -> Node:
        self.check_depth(self.depth + 1)
        # Most operands are a lone reference or number, on which the levels below would have nothing to do.
        if self.token.kind in ("cells", "number") and self.tokens[-1].kind in _ENDS_OPERAND:
            return self.primary()
        self.depth += 1
        node: Node
        if self.token.kind in ("-", "+"):
            node = tree.Unary(self.take().kind, self.signed())
        elif self.accept("@"):
            node = tree.Call("SINGLE", (self.signed(),))
        else:
            operands = [self.range()]
            while self.token.after_space and self.token.kind in _STARTS_REFERENCE:
                operands.append(self.range())
            node = _chain(" ", operands)
        self.depth -= 1
        return node

    def range(self) -> Node:
        operands = [self.postfix()]
        while self.accept(":"):
            operands.append(self.postfix())
        return _chain(":", operands)

    def postfix(self) -> Node:
        node = self.primary()
        if self.accept("spill"):
            return tree.Call("ANCHORARRAY", (node,))
        while self.token.kind == "(" and not self.token.after_space:
            if not isinstance(node, tree.Call | tree.Invocation | tree.Parentheses):
                raise self.unexpected(self.token)
            self.take()
            node = self.nested(tree.Invocation(node, self.arguments()))
        return node

    def primary(self) -> Node:
        token = self.take()
        if token.kind == "cells":
            return self.reference(None, token)
        if token.kind == "number":
            self.slots.append(Slot(NUMBER, False, token.start, token.start + len(token.text), _number(token.text)))
            return tree.Number(len(self.slots) - 1)
        if token.kind == "function":
            mark, name = split_mark(token.text[:-1])
            self.may_lack_prefix |= declares(name.upper(), 0) if mark else name.upper() in FILE_PREFIXES
            return tree.Call(name, self.arguments(), mark)
        if token.kind == "(":
            inner = self.union()
            self.expect(")")
            return tree.Parentheses(inner)
        if token.kind == "{":
            return self.array()
        if token.kind == "prefix":
            return self.located(_prefix(token.text), self.take())
        if token.kind == "text" or token.text.upper() in LOGICALS:
            return tree.Constant(self.literal(token))
        return self.located(None, token)

    def located(self, prefix: tree.Prefix | None, token: Token) -> Node:
        """Whatever may follow a sheet's name."""
        if token.kind in ("cells", "rows", "cols"):
            return self.reference(prefix, token)
        if token.kind == "name":
            mark, name = split_mark(token.text)
            return tree.Name(prefix, name, mark)
        if token.kind == "table":
            return _table_reference(prefix, token.text)
        if token.kind == "function":
            return tree.Invocation(tree.Name(prefix, bare_name(token.text[:-1])), self.arguments())
        if token.kind != "error":
            raise self.unexpected(token)
        error = self.literal(token)
        # A reference to a deleted sheet is stored as #REF!A1.
        if (
            error is REF
            and not self.token.after_space
            and self.token.kind in ("cells", "rows", "cols", "error", "name")
        ):
            self.located(None, self.take())
        return tree.Constant(error)

    def reference(self, prefix: tree.Prefix | None, token: Token) -> Node:
        found: dict[int, list[tree.Coordinate]] = {ROW: [], COL: []}
        for match in COORDINATE.finditer(token.text):
            fixed, letters, digits = match.groups()
            kind, value = (COL, column_index(letters)) if letters else (ROW, int(digits) - 1)
            found[kind].append(tree.Coordinate(len(self.slots), not fixed))
            self.slots.append(Slot(kind, not fixed, token.start + match.end(1), token.start + match.end(), value))
        rows, cols = found[ROW] or [None], found[COL] or [None]  # type: ignore[list-item]
        return tree.Reference(prefix, rows[0], cols[0], rows[-1], cols[-1])

    def arguments(self) -> tuple[Node, ...]:
        args: list[Node] = []
        if self.accept(")"):
            return ()
        while True:
            args.append(tree.EmptyArgument() if self.token.kind in (",", ")") else self.expression())
            if not self.accept(","):
                self.expect(")")
                return tuple(args)

    def array(self) -> Node:
        rows: list[list[Scalar]] = [[]]
        while True:
            rows[-1].append(self.literal(self.take()))
            if self.accept(";"):
                rows.append([])
            elif not self.accept(","):
                break
        self.expect("}")
        if len({len(row) for row in rows}) > 1:
            raise FormulaError("the rows of an array constant differ in length")
        return tree.ArrayConstant(tuple(map(tuple, rows)))

    def literal(self, token: Token) -> Scalar:
        if token.kind in ("-", "+") and self.token.kind == "number":
            number = _number(self.take().text)
            return 0.0 - number if token.kind == "-" else number
        if token.kind == "number":
            return _number(token.text)
        if token.kind == "text":
            return token.text[1:-1].replace('""', '"')
        if token.kind == "error":
            return ERRORS_BY_TEXT[token.text.upper()]
        if token.text.upper() in LOGICALS:
            return LOGICALS[token.text.upper()]
        raise self.unexpected(token)


def _chain(operator: str, operands: list[Node]) -> Node:
    return operands[0] if len(operands) == 1 else tree.Chain((operator,) * (len(operands) - 1), tuple(operands))


def _number(text: str) -> float:
    number = float(text)
    if number > LARGEST:
        raise FormulaError(f"{text} is too large for a number")
    return number if number >= SMALLEST else 0.0


def _prefix(text: str) -> tree.Prefix:
    text, book = unquote_sheet(text[:-1]), None
    if "[" in text and (match := re.fullmatch(_BOOK, text)):
        book, text = match[1] + match[2], match[3]
    first, _, last = text.partition(":")
    return tree.Prefix(book, first or None, last or None)


def _table_reference(prefix: tree.Prefix | None, text: str) -> Node:
    table, _, inside = text[:-1].partition("[")
    parts, columns = [], []
    if inside.startswith("@"):
        parts, inside = ["this row"], inside[1:]
    bracketed = "[" in re.sub("'.", "", inside)
    for item in [a or b.strip() for a, b in re.findall(_TABLE_ITEM, inside)] if bracketed else [inside] * bool(inside):
        if item.startswith("#"):
            parts.append(item[1:].strip().lower())
        else:
            columns.append(re.sub("'(.)", r"\1", item))
    if len(columns) > 2 or not set(parts) <= {"all", "data", "headers", "totals", "this row"}:
        raise FormulaError(f"{text} is not a table reference")
    first, last = (columns[0], columns[-1]) if columns else (None, None)
    return tree.TableReference(prefix, table.strip() or None, tuple(parts), first, last)
