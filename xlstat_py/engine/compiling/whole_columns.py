"""Array arithmetic on whole columns, as in SUMPRODUCT((A:A="x")*B:B), without its million blank rows.

Below the last stored row every row of such an expression is the same. So if one more of those rows does not
change a sum, an extreme or a first match, neither do all the rest.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ...functions.declaring.frame import Frame, Lazy, Operand
from ...functions.declaring.operands import boxed
from ...functions.declaring.registry import Function
from ...syntax import tree
from ...syntax.addresses import MAX_ROWS
from ...syntax.tree import Node
from ...values.cells import bits
from .reads import Read
from .reference_operators import OPERATORS

if TYPE_CHECKING:
    from .compiler import Compiler

ROWS = "rows of a whole column"
"""The variable that says where whole columns end. No formula can spell its name."""


def _is_whole(compiler: Compiler, node: Node) -> Read | None:
    return compiler.single_read(node) if isinstance(node, tree.Reference) and node.first_row is None else None


def _row_by_row(compiler: Compiler, node: Node) -> bool:
    """Whether each row of the expression comes from the same row of whole columns, and from single values."""
    if isinstance(node, tree.Call):
        function = compiler.function(node)
        if function is None or function.volatile:
            return False
        kinds = [parameter.kind for parameter in function.signature.parameters(len(node.args))]
        lifts = function.signature.single_result and all(kind.takes_value for kind in kinds) and not function.toolpak
        # Outside an array formula, IF's condition meets a column in the formula's own row.
        if not (lifts or (function.by_element and compiler.array_formula)):
            return False
    elif isinstance(node, tree.Reference | tree.Name):
        read = compiler.single_read(node)
        return read is not None and (read.is_cell or bool(_is_whole(compiler, node)))
    elif isinstance(node, tree.ArrayConstant | tree.TableReference | tree.Invocation) or (
        isinstance(node, tree.Chain) and node.operators[0] in OPERATORS
    ):
        return False
    return all(_row_by_row(compiler, child) for child in tree.children(node))


def _is_plain_match(compiler: Compiler, value: Node, array: Node, match_type: Node) -> bool:
    one_value = not any(_is_whole(compiler, part) for part in tree.walk(value))
    return one_value and not isinstance(array, tree.Reference) and isinstance(match_type, tree.Number | tree.Constant)


def shortened(compiler: Compiler, function: Function, node: tree.Call, compile_call: Callable[[], Lazy]) -> Lazy:
    """The call, tried first on short columns if it is of the kind for which that is safe."""
    full, args, searches = compile_call(), node.args, function.equal_rows == "first is found"
    if not function.equal_rows or compiler.variables or all(isinstance(arg, tree.Reference) for arg in args):
        return full
    if searches and not (len(args) == 3 and _is_plain_match(compiler, *args)):
        return full
    sheets = {read.sheet for part in tree.walk(node) if (read := _is_whole(compiler, part))}
    if not sheets or not all(_row_by_row(compiler, arg) for arg in args):
        return full
    # Only an exact match looks at the rows in order.
    match_type = compiler.compile(args[2], False, True) if searches else lambda frame: 0.0
    compiler.short_columns = True
    try:
        short = compile_call()
    finally:
        compiler.short_columns = False

    def run(frame: Frame) -> Operand:
        rows = max(sheet.store.height for sheet in sheets) + 2
        if rows > MAX_ROWS // 4 or np.any(match_type(frame)):
            return full(frame)
        result = short(frame.with_variables({ROWS: rows}))
        if function.equal_rows == "add up":
            longer = short(frame.with_variables({ROWS: rows + 1}))
            if not np.array_equal(bits(boxed(result)), bits(boxed(longer))):
                return full(frame)
        return result

    return run


def short_read(read: Read) -> Lazy:
    def area(frame: Frame) -> Operand:
        last_row = read.last_row._replace(constant=(frame.variables or {})[ROWS] - 1)
        return read._replace(last_row=last_row).area(frame.params, frame.row, frame.col)

    return area
