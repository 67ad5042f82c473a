"""Pictures and linked data types in cells. We see each as #VALUE!, so we cannot tell which one a formula returns."""

from __future__ import annotations

import numpy as np

from ...functions.declaring.frame import Frame, Lazy, Operand
from ...model.sheet import Sheet
from ...syntax.addresses import Rect
from ...values.cells import ERROR_CELLS, bits, bits_of_cell
from ...values.errors import NA, VALUE, Uncalculable
from .reads import Read


def _is_value_error(result: Operand) -> bool:
    if type(result) is np.ndarray:
        return bool((bits(result) == bits_of_cell(ERROR_CELLS[VALUE])).any())
    return result is VALUE


def _holds_picture(sheet: Sheet, rect: Rect) -> bool:
    return any(rect.top <= row < rect.bottom and rect.left <= col < rect.right for row, col in sheet.pictures)


def guarded(run: Lazy, sheet: Sheet, reads: list[Read]) -> Lazy:
    """The formula, given up where it showed a picture or may now return one."""
    reads = [read for read in reads if read.sheet.pictures]
    if not (reads or sheet.pictures):
        return run

    def run_unless_picture(frame: Frame) -> Operand:
        result, block = run(frame), frame.block
        had_one = block.stored_rect and _holds_picture(sheet, block.rect)
        if had_one or (reads and _is_value_error(result)):
            cell = Rect.cell(*frame.cell())
            reads_one = any(_holds_picture(read.sheet, read.hull(frame.params, cell)) for read in reads)
            if (had_one and cell[:2] in sheet.pictures) or (reads_one and _is_value_error(result)):
                raise Uncalculable("it may return a picture or a linked data type", NA)
        return result

    return run_unless_picture
