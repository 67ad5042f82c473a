"""The compiled formulas and defined names of one workbook."""

from __future__ import annotations

import re

from ...functions.declaring import registry
from ...functions.declaring.registry import Function
from ...model.blocks import Mode
from ...model.book import Book
from ...model.scope import DefinedName, Scope
from ...model.sheet import Sheet
from ...syntax import tree
from ...syntax.address_text import parse_range, split_sheet
from ...syntax.function_names import STORED_NAMES
from ...syntax.parser import parse_stored
from ...syntax.shape import Shape
from ...values.errors import NUM
from .compiler import Compiler
from .portable import portable_program
from .program import Program, uncalculable
from .reads import Read, area_reader

_FIXED = re.compile(r"\$[A-Z]+\$\d+(?::\$[A-Z]+\$\d+)?")
_MOST_EXPANSIONS = 1_000_000
"""Names that each use another twice double the work at every step."""
_WORK_OF_A_RUN, _WORK_OF_A_NAME, _WORK_OF_A_CHARACTER = 14_000, 700, 150


class Programs:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.compiler = Compiler
        self._has_pictures = any(sheet.pictures for sheet in book.sheets)
        self.custom: dict[str, Function] = {}
        self._formulas: dict[tuple[Shape, Sheet, bool], Program] = {}
        self._names: dict[tuple[int, Sheet], Program] = {}

    def formula(self, shape: Shape, sheet: Sheet, mode: Mode) -> Program:
        key = shape, sheet, mode is not Mode.PLAIN
        program = self._formulas.get(key)
        if program is None:
            program = self._formulas[key] = self._compile(*key)
            # A name that expands to more than the limit is not run at all.
            names, length = min(program.expansions, 2 * _MOST_EXPANSIONS), len(shape.text)
            program.work = _WORK_OF_A_RUN + _WORK_OF_A_NAME * names + _WORK_OF_A_CHARACTER * length
            program.work_of_a_lane = length
            if self._has_pictures:
                from . import pictures

                program.run = pictures.guarded(program.run, sheet, program.reads)
        return program

    def _compile(self, shape: Shape, sheet: Sheet, array_formula: bool) -> Program:
        is_usual = self.compiler is Compiler and not self.custom
        if is_usual and (program := portable_program(self.book, shape, sheet, array_formula)):
            return program
        compiler = self.compiler(self, self.book, sheet, array_formula)
        compiler.program.run = compiler.root(shape, True)
        return compiler.program

    def name(self, defined: DefinedName, scope: Scope, sheet: Sheet) -> Program:
        """A name's formula is an array formula, and its relative references are stored as seen from A1."""
        key = id(defined), sheet
        if key in self._names:
            return self._names[key]
        if read := _fixed_range(defined.formula, scope):
            program = self._names[key] = Program()
            program.reference, program.run, program.own_reads[read] = read, area_reader(read), None
            return program
        shape = parse_stored(defined.formula)
        compiler = self.compiler(self, scope, sheet, True, shape.params_at(0, 0))
        program = self._names[key] = compiler.program
        program.run = compiler.root(shape, False)
        if isinstance(shape.tree, tree.Call) and shape.tree.name.upper() == "LAMBDA":
            program.expansions = 1  # Its body runs only when it is called.
        elif program.expansions > _MOST_EXPANSIONS:
            program.run = uncalculable(f"{defined.name} expands to more than {_MOST_EXPANSIONS:,} names", NUM)
        if isinstance(shape.tree, tree.Reference):
            program.reference = compiler.single_read(shape.tree)
        return program

    def function(self, name: str) -> Function | None:
        name = name.upper()
        return (self.custom_function(name) if self.custom else None) or registry.find(name)

    def custom_function(self, name: str) -> Function | None:
        """Also one that was registered under the name that people type, where files use another."""
        names = [name.upper(), *[typed for typed, stored in STORED_NAMES.items() if stored == name.upper()]]
        return next(filter(None, (self.custom.get(each.replace(".", "_")) for each in names)), None)

    def clear(self) -> None:
        self._formulas.clear()
        self._names.clear()


def _fixed_range(formula: str, scope: Scope) -> Read | None:
    """Most names are no more than `Sheet!$B$7`, which needs neither the parser nor the compiler."""
    tab, cells = split_sheet(formula)
    sheet = scope.sheet(tab) if tab else None
    rect = parse_range(cells) if sheet and not sheet.link_state and _FIXED.fullmatch(cells) else None
    return Read.of_rect(sheet, rect) if sheet and rect else None
