"""The table in an .xls, .xlsb or .ods file. python-calamine gives the values that the file stores."""

from __future__ import annotations

import io
from datetime import date
from typing import Any

import numpy as np

from ..api.conversion import to_scalar
from ..syntax.address_text import parse_range, split_sheet
from ..values.errors import InputError
from ..values.phrases import listed
from ..xlsx.encryption import COMPOUND_FILE, is_encrypted
from .assembly import assemble
from .sheets import note_other_sheets
from .table import MOST_CELLS, Dataset, Kind, Note, RawCells, Reading

_OPEN_DOCUMENT = b"application/vnd.oasis.opendocument.spreadsheet"


def is_other_format(data: bytes) -> bool:
    if data.startswith(COMPOUND_FILE):
        return not is_encrypted(data)
    # A zip has its parts' names as plain text, and OpenDocument's type comes first, uncompressed.
    is_binary = b"xl/workbook.bin" in data and b"xl/workbook.xml" not in data
    return data.startswith(b"PK") and (_OPEN_DOCUMENT in data[:200] or is_binary)


def _sheets(data: bytes) -> dict[str, list[list[Any]]]:
    import python_calamine as calamine

    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [each.name for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
    except calamine.CalamineError as error:
        raise InputError(f"this cannot be read as an .xls, .xlsb or .ods file ({error}); save it as .xlsx") from None
    if sum((sheet.end[0] + 1) * (sheet.end[1] + 1) for sheet in sheets if sheet.end) > MOST_CELLS:
        raise InputError(f"the sheets span more than {MOST_CELLS:,} cells; save the table by itself")
    return {sheet.name: sheet.to_python(skip_empty_area=False) for sheet in sheets if sheet.end}


def read_other_format(data: bytes, reading: Reading) -> Dataset:
    sheets, wanted, notes = _sheets(data), reading.range or "", []
    if not sheets:
        raise InputError("there are no rows of data")
    known = {name.casefold(): name for name in sheets}
    name, cells = (wanted, "") if wanted.casefold() in known else split_sheet(wanted)
    rect = parse_range(cells) if cells else None
    if (name and name.casefold() not in known) or (cells and not rect):
        raise InputError(f"in this file the range is a sheet ({listed(list(sheets))}) or cells such as A1:D20")
    if not name:
        counts = {key: sum(type(v) in (int, float) for row in rows for v in row) for key, rows in sheets.items()}
        name = max(counts, key=counts.__getitem__)
        notes = note_other_sheets([other for other in counts if other != name and counts[other]])
    stored = np.array(sheets[name := known[name.casefold()]], object)
    source = RawCells.of(np.frompyfunc(lambda value: None if value == "" else to_scalar(value, False), 1, 1)(stored))
    table = assemble(source.within(rect) if rect else source, reading, search=not rect, keep_gaps=False)
    for at, column in enumerate(table.columns):
        first = table.rows[np.isfinite(column.numbers).argmax()]
        if column.kind is Kind.NUMBERS and isinstance(stored[first, column.position], date):
            table.columns[at] = column._replace(kind=Kind.DATES)
    table.notes[:0] = [Note("The stored values of the sheet {name} were read, not its formulas.", name=name), *notes]
    table.note_numbers_as_text()
    return table
