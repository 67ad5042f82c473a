"""The results of checks as a workbook to read."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from ..audit.results import CheckResult
from ..files import PathLike, replacing
from ..values.errors import ExcelError
from ..xlsx.reading.strings import encode_units


def _add_sheet(book: Workbook, title: str, columns: dict[str, int], rows: Iterable[Sequence[Any]]) -> None:
    """`columns` gives each heading its width."""
    sheet = book.create_sheet(title)
    sheet.append(list(columns))
    for number, row in enumerate(rows, 2):
        for col, value in enumerate(row, 1):
            cell = sheet.cell(number, col, encode_units(str(value)) if isinstance(value, str | ExcelError) else value)
            if isinstance(value, str):
                cell.data_type = "s"  # openpyxl would make a formula of text that starts with =.
            cell.alignment = Alignment("left", "top", wrap_text=True)
    for col, width in enumerate(columns.values(), 1):
        sheet.column_dimensions[get_column_letter(col)].width = width
        sheet.cell(1, col).font = Font("Calibri", 11, bold=True, color="FFFFFF")
        sheet.cell(1, col).fill = PatternFill("solid", fgColor="1F3864")
    sheet.freeze_panes = "A2"
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True


def write_differences(results: Sequence[CheckResult], path: PathLike) -> None:
    book = Workbook()
    book.remove(book.active)
    columns = {"Workbook": 28, "Cell": 18, "Formula": 44, "Stored": 18, "Computed": 18, "Copies": 8, "Spoils": 8}
    causes = [
        (r.workbook, c.cell, c.formula, c.stored, c.computed, c.copies, c.spoils, _lines(c.inputs), c.note or None)
        for r in results
        for c in r.root_causes
    ]
    _add_sheet(book, "Root causes", columns | {"Stored inputs": 48, "Note": 32}, causes)
    columns = {"Workbook": 40, "Results stored by": 22, "Matched": 12, "Differing": 12, "Not checked": 12}
    _add_sheet(book, "Summary", columns, [result[:5] for result in results])
    reasons = [(result.workbook, *reason[:3]) for result in results for reason in result.reasons]
    _add_sheet(book, "Not checked", {"Workbook": 40, "Reason": 70, "Cells": 10, "Example": 22}, reasons)
    with replacing(path) as file:
        book.save(file)


def _lines(inputs: dict[str, str]) -> str | None:
    return "\n".join(f"{ref} = {value}" for ref, value in inputs.items()) or None
