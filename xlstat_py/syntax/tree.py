"""The nodes of a parsed formula.

References and numbers hold no values of their own, only indexes into a tuple of parameters, so that all
formulas of one shape share one tree.
"""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from ..values.cells import Scalar


class Constant(NamedTuple):
    value: Scalar


class Number(NamedTuple):
    param: int


class ArrayConstant(NamedTuple):
    rows: tuple[tuple[Scalar, ...], ...]


class EmptyArgument(NamedTuple):
    """As in `AVERAGE(4,)`."""


class Prefix(NamedTuple):
    """What stands before `!`: a linked workbook, a sheet, or a run of sheets."""

    book: str | None
    sheet: str | None
    last_sheet: str | None


class Coordinate(NamedTuple):
    param: int
    relative: bool


class Reference(NamedTuple):
    """Two inclusive corners, which are the same for one cell. Whole columns have no rows, and the reverse."""

    prefix: Prefix | None
    first_row: Coordinate | None
    first_col: Coordinate | None
    last_row: Coordinate | None
    last_col: Coordinate | None

    @property
    def is_cell(self) -> bool:
        return self.first_row == self.last_row and self.first_col == self.last_col and None not in self[1:]


class Name(NamedTuple):
    prefix: Prefix | None
    name: str
    mark: str = ""
    """What the file puts before the name: `_xlpm.` for a variable, `_xleta.` for a function as a value."""

    @property
    def optional(self) -> bool:
        """A LAMBDA's parameter that may be left out. Files spell `[x]` as `_xlop.x`."""
        return self.mark == "_xlop."


class TableReference(NamedTuple):
    """`Sales[[#Headers],[Jan]:[Mar]]`. Parts are in lower case, without the `#`."""

    prefix: Prefix | None
    table: str | None
    parts: tuple[str, ...]
    first_column: str | None
    last_column: str | None


class Call(NamedTuple):
    """A function by name, without the `mark` that the file puts before it, such as `_xlfn.`, `_xlpm.` or `_xll.`."""

    name: str
    args: "tuple[Node, ...]"
    mark: str = ""


class Invocation(NamedTuple):
    """A call of an expression's result, as in `LAMBDA(x,x+1)(2)`."""

    callee: "Node"
    args: "tuple[Node, ...]"


class Unary(NamedTuple):
    operator: str
    operand: "Node"


class Chain(NamedTuple):
    """Operators of one precedence, applied left to right. It is flat so that a long sum is not a deep tree."""

    operators: tuple[str, ...]
    operands: "tuple[Node, ...]"


class Parentheses(NamedTuple):
    inner: "Node"


Node: TypeAlias = (
    Constant
    | Number
    | ArrayConstant
    | EmptyArgument
    | Reference
    | Name
    | TableReference
    | Call
    | Invocation
    | Unary
    | Chain
    | Parentheses
)


def children(node: Node) -> tuple[Node, ...]:
    if isinstance(node, Call):
        return node.args
    if isinstance(node, Chain):
        return node.operands
    if isinstance(node, Unary):
        return (node.operand,)
    if isinstance(node, Parentheses):
        return (node.inner,)
    return (node.callee, *node.args) if isinstance(node, Invocation) else ()


def walk(node: Node) -> Iterator[Node]:
    """The node and all below it, in the order of the text."""
    stack = [node]
    while stack:
        node = stack.pop()
        yield node
        stack.extend(reversed(children(node)))
