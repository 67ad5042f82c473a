"""Formulas that need nothing of a workbook but its cells are compiled once, for every sheet of every workbook."""

from __future__ import annotations

from functools import cached_property
from typing import Any, NoReturn
from weakref import WeakKeyDictionary

from ...functions.declaring import registry
from ...functions.declaring.frame import Lazy
from ...functions.declaring.registry import Function
from ...model.book import Book
from ...model.sheet import Sheet
from ...syntax import tree
from ...syntax.parser import KEPT_SHAPES, LONGEST_KEPT
from ...syntax.shape import Shape
from ...values.remembering import remembered
from . import lotus_rules
from .compiler import Compiler
from .program import Program
from .reads import Read

_BY_SHAPE: list[WeakKeyDictionary[Shape, tuple[Program | None, set[str]]]] = [WeakKeyDictionary(), WeakKeyDictionary()]
"""For plain formulas, and for array formulas."""


class _NeedsWorkbook(Exception):
    pass


class _PortableCompiler(Compiler):
    """It has no sheet, scope or workbook, so no closure can hold one. Whatever asks for one ends the attempt."""

    def __init__(self, array_formula: bool) -> None:
        nothing: Any = None
        super().__init__(nothing, nothing, nothing, array_formula)
        del self.programs, self.scope, self.sheet

    def __getattr__(self, name: str) -> NoReturn:
        raise _NeedsWorkbook

    def reference(self, node: tree.Reference, array: bool, as_value: bool, is_read: bool = True) -> Lazy:
        prefix = node.prefix
        if prefix and (prefix.book is not None or prefix.last_sheet or not prefix.sheet or not is_read):
            raise _NeedsWorkbook
        tab: Any = prefix.sheet if prefix else ""
        read = Read.of_reference(tab, node, None)
        if is_read:
            self.program.own_reads[read] = None
        return self.read(read, array, as_value)

    def function(self, node: tree.Call) -> Function | None:
        found = registry.find(node.name.upper()) if node.mark in ("", "_xlfn.", "_xlfn._xlws.") else None
        if found is None:
            raise _NeedsWorkbook
        return found

    def by_sheet_rules(self, function: Function, count: int, apply: lotus_rules.Applier) -> lotus_rules.Applier:
        return apply


@remembered(KEPT_SHAPES, LONGEST_KEPT)
def _compiled(outline: str, root: tree.Node, array_formula: bool) -> Program | None:
    """Trees alone would not do for a key, because as tuples TRUE equals 1 and one kind of node another."""
    compiler = _PortableCompiler(array_formula)
    try:
        compiler.program.run = compiler.root(Shape(outline, root, []), True)
    except _NeedsWorkbook:
        return None
    return compiler.program


def _of_shape(shape: Shape, root: tree.Node, array_formula: bool) -> tuple[Program | None, set[str]]:
    """With the names of the sheets that it reads. A shape is found much faster than its outline and its tree."""
    if (found := _BY_SHAPE[array_formula].get(shape)) is None:
        shared = _compiled(shape.outline(), root, array_formula)
        tabs = {str(read.sheet) for read in shared.own_reads if read.sheet} if shared else set()
        found = _BY_SHAPE[array_formula][shape] = shared, tabs
    return found


class _Borrowed(Program):
    """A shared program on one sheet. Many are run without anyone asking what they read."""

    def __init__(self, shared: Program, sheets: dict[Any, Any]) -> None:
        super().__init__()
        self.run, self.may_spill, self.own_traits = shared.run, shared.may_spill, shared.own_traits
        self._shared, self._sheets = shared, sheets

    @cached_property
    def reads(self) -> list[Read]:
        return list({Read(self._sheets[tab], *edges): None for tab, *edges in self._shared.own_reads})


def portable_program(book: Book, shape: Shape, sheet: Sheet, array_formula: bool) -> Program | None:
    """For a workbook without functions of the user's. None if the formula has to be compiled for its own sheet."""
    if shape.tree is None or sheet.lotus_rules or sheet.link_state or len(shape.text) > LONGEST_KEPT:
        return None
    shared, tabs = _of_shape(shape, shape.tree, array_formula)
    sheets = {"": sheet} | {tab: book.sheet(tab) for tab in tabs} if tabs else {"": sheet}
    return _Borrowed(shared, sheets) if shared and all(sheets.values()) else None
