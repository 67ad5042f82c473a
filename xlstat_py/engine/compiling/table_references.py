"""Compile structured references, such as `Sales[Price]`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ...functions.declaring.frame import Frame, Lazy, Operand
from ...model.scope import Table
from ...syntax import tree
from ...values.errors import REF, VALUE
from .program import constant, uncalculable
from .reads import Read

if TYPE_CHECKING:
    from .compiler import Compiler


def compiled(compiler: Compiler, node: tree.TableReference, array: bool, as_value: bool) -> Lazy:
    scope = compiler.scope_of(node.prefix)
    if scope is None or not (scope is compiler.programs.book or scope.tables):
        return uncalculable("it uses a table in a linked workbook", REF)
    if node.table is not None:
        table = scope.tables.get(node.table.lower())
        return constant(REF) if table is None else _of_table(compiler, table, node, array, as_value)
    # Without a name it means the table around the cell, and one shape may stand in several tables.
    tables = [table for table in scope.tables.values() if table.sheet is compiler.sheet]
    runs = [(table.rect, _of_table(compiler, table, node, array, as_value)) for table in tables]

    def of_own_table(frame: Frame) -> Operand:
        for (top, left, bottom, right), run in runs:
            inside = (frame.row >= top) & (frame.row < bottom) & (frame.col >= left) & (frame.col < right)
            if np.all(inside):
                return run(frame)
            if np.any(inside):
                raise frame.split(inside)
        return REF

    return of_own_table


def _of_table(compiler: Compiler, table: Table, node: tree.TableReference, array: bool, as_value: bool) -> Lazy:
    read = Read.of_table(table, node)
    if read is None:
        return constant(REF)
    compiler.program.own_reads[read] = None
    run = compiler.read(read, array, as_value)
    if "this row" not in node.parts:
        return run
    start, end = table.rect.top + table.header_rows, table.rect.bottom - table.totals_rows

    def this_row(frame: Frame) -> Operand:
        outside = (frame.row < start) | (frame.row >= end)
        if type(outside) is not bool and outside.any():
            raise frame.split(outside)
        return VALUE if outside is True else run(frame)

    return this_row
