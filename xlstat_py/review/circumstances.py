"""Stored errors that tell of the Excel that saved the file, and not of the formula. Another Excel gives a result."""

from __future__ import annotations

from collections.abc import Iterator

from ..engine.calculator import Calculator
from ..engine.compiling.mentions import mentions
from ..model.blocks import Block
from ..syntax.function_names import FILE_PREFIXES
from ..values.cells import ERROR_CELLS, Cells, Mask, bits, bits_of_cell
from ..values.errors import NAME, VALUE, ExcelError

_NEED_AN_OPEN_WORKBOOK = """AVERAGEIF AVERAGEIFS COUNTBLANK COUNTIF COUNTIFS MAXIFS MINIFS OFFSET SUMIF SUMIFS
    DAVERAGE DCOUNT DCOUNTA DGET DMAX DMIN DPRODUCT DSTDEV DSTDEVP DSUM DVAR DVARP"""


def _are(error: ExcelError, cells: Cells) -> Mask:
    return bits(cells) == bits_of_cell(ERROR_CELLS[error])


def _blocks_without(error: ExcelError, calculator: Calculator) -> Iterator[tuple[Block, set[str]]]:
    """Those in which the file has the error and we do not, with the functions that each calls."""
    book = calculator.book
    for sheet in book.sheets:
        if sheet.has_formulas:
            store = sheet.store
            for number in sorted(set(store.owners[_are(error, store.stored) & ~_are(error, store.values)].tolist())):
                if block := book.blocks.get(number):
                    yield block, set(map(str.upper, mentions(book, block.shape, sheet)))


def errors_of_circumstance(calculator: Calculator) -> dict[Block, str]:
    """Of the calculated blocks, those whose stored results cannot be compared, and why."""
    found = {}
    for block, names in _blocks_without(NAME, calculator):
        if newer := sorted(names & FILE_PREFIXES.keys()):
            found[block] = f"it is stored as #NAME?, as by an Excel that lacks {' or '.join(newer)}"
    for block, names in _blocks_without(VALUE, calculator) if calculator.book.links else ():
        needy = sorted(names.intersection(_NEED_AN_OPEN_WORKBOOK.split()))
        if needy and any(read.sheet.position < 0 for read in calculator.evaluator.program(block).reads):
            found[block] = f"it is stored as #VALUE!, which Excel's {needy[0]} gives while a linked workbook is closed"
    return found
