"""A CSV or TSV file into cells of text."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from itertools import dropwhile, islice

import numpy as np

from ..values.cells import MAX_TEXT_LENGTH
from ..values.errors import InputError
from ..values.region_data import region_named
from .numerals import is_missing, is_numeral, read_number
from .table import MOST_CELLS, Note, RawCells, Reading

# The comma is last, and so loses a tie, because it may be a decimal mark.
_DELIMITERS = "\t;|,"
_DECLARED = re.compile(r'"?sep=(.)"?[^\S\r\n]*(?=[\r\n])', re.IGNORECASE)
_TWO_NUMBERS = re.compile(r"[-+]?\d[\d.]*,(?!0\d)\d[\d.]*")
_MARKUP = re.compile(r"\s*<(\?xml|!doctype|html|table|meta)\b", re.IGNORECASE)
_SAMPLE_ROWS = 200

_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
_CODE_PAGES = {"cp1252": 0.0, "gb18030": 0.0, "cp932": 0.015, "cp1250": 0.02, "cp1254": 0.02}
_CODE_PAGES |= {"big5hkscs": 0.04, "cp1251": 0.05, "cp949": 0.09}
"""What Excel writes, with the lead in confidence that each needs: a header such as "°C,µg" is good Korean too."""
_NO_MATCH = -0.045
"""Short of its lead by this much, a code page is merely one in which the bytes are valid."""
_FOREIGN_WORDS = re.compile(rb"(?<![A-Za-z ])[A-Za-z ]*+[\x80-\xff][^,;\t\r\n]*")
_WIDER_PAGES = {"gbk": "gb18030", "cp950": "big5hkscs"}


def _detect(data: bytes, region: str | None) -> str | None:
    import chardet

    page = None if region is None else region_named(region).code_page
    pages = [_WIDER_PAGES.get(page, page)] if page else list(_CODE_PAGES)
    if b"\0" not in data:
        # Numbers say nothing of the encoding, but would dilute the confidence.
        data = b"".join(word + b" " for word in dict.fromkeys(() if data.isascii() else _FOREIGN_WORDS.findall(data)))
    found = chardet.detect_all(
        data,
        ignore_threshold=True,
        max_bytes=len(data) + 1,
        include_encodings=_UNICODE + pages,
        compat_names=False,
        no_match_encoding=pages[0],
    )
    leads = {each["encoding"]: each["confidence"] - _CODE_PAGES.get(each["encoding"] or "", 0) for each in found}
    # Only GB 18030 holds all of Unicode, and chardet does not know it by its rare characters alone.
    return max(leads, key=leads.__getitem__) if page or max(leads.values()) > _NO_MATCH else "gb18030"


def _decode(data: bytes, given: str | None, region: str | None) -> tuple[str, list[Note]]:
    encoding = given or _detect(data, region)
    if encoding is None:
        raise InputError("this is neither a workbook nor text in a usual encoding; if it is text, give --encoding")
    try:
        text = data.decode(encoding).removeprefix("\ufeff")
    except (LookupError, UnicodeError) as error:
        raise InputError(f"it cannot be read as {encoding}: {error}; name its encoding with --encoding") from None
    guess = Note("The text was read as {encoding}. If it looks wrong, give --encoding.", encoding=encoding)
    return text, [] if given or region or encoding.startswith(("ascii", "utf")) else [guess]


def _regularity(text: str, delimiter: str) -> int:
    """How many of the first rows the delimiter cuts into the same number of fields."""
    try:
        rows = list(islice(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter), _SAMPLE_ROWS))
    except csv.Error:
        return 0
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _delimiter(text: str, decimal: str | None) -> str:
    sample = text[: 1 << 20]
    delimiter = max(_DELIMITERS, key=lambda delimiter: _regularity(sample, delimiter))
    return ";" if delimiter == "," and decimal != "." and _is_one_column(sample, decimal) else delimiter


def _is_one_column(sample: str, decimal: str | None) -> bool:
    """A single column of numbers with decimal commas has no separator to show its kind."""
    first, *others = islice(filter(str.strip, sample.splitlines()), _SAMPLE_ROWS)
    numbers = [line for line in others if not is_missing(line)]
    example = next((line for line in numbers if "," in line), None)
    if (
        ("," in first and not (decimal and is_numeral(first)))
        or example is None
        or any(read_number(line, ",") is None for line in numbers)
    ):
        return False
    if decimal or not all(map(_TWO_NUMBERS.fullmatch, numbers)):
        return True
    raise InputError(f"{example!r} may be one number or two; give --decimal , for one or --decimal . for two")


def _check_size(cells: int) -> None:
    if cells > MOST_CELLS:
        raise InputError(f"the table has more than {MOST_CELLS:,} cells")


def read_delimited(data: bytes, reading: Reading) -> tuple[RawCells, list[Note]]:
    text, notes = _decode(data, reading.encoding, reading.region)
    text = text.rstrip("\x1a")
    if not text.strip():
        raise InputError("the file is empty")
    if "\0" in text:
        raise InputError("this is neither a workbook nor a text table")
    if _MARKUP.match(text):
        raise InputError("this is a web page or XML, whatever its name; save it as .xlsx or .csv")
    if declared := _DECLARED.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = _delimiter(text, reading.decimal)
    _check_size(text.count(delimiter) + text.count("\n"))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = list(reader)
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: {error}; is a quotation mark not closed?") from None
    width = max(map(len, rows), default=0)
    _check_size(width * len(rows))
    if reading.range is None:
        _align(rows, text)
    values = np.full((len(rows), width), None, object)
    for at, row in enumerate(rows):
        values[at, : len(row)] = row
    if '"' in text:
        _refuse_open_quotes(rows, delimiter)
    return RawCells.of(values, delimiter), notes


def _align(rows: list[list[str]], text: str) -> None:
    """Make sure that each field stands under its header."""
    usual = Counter(len(row) for row in rows if row).most_common(1)[0][0]
    # R's write.table gives no header to the row names, which it quotes.
    if len(rows[0]) == usual - 1 > 0 and rows[1][-1:] != [""] and re.match(r'".*"\r?\n"', text):
        rows[0].insert(0, "")
    below_header = dropwhile(lambda numbered: len(numbered[1]) != usual, enumerate(rows, 1))
    ends_in_numbers = all(is_numeral(row[-1]) for row in rows[-_SAMPLE_ROWS:][1:] if len(row) == usual)

    def is_remark(row: list[str]) -> bool:
        """Words after the last number have shifted nothing."""
        return ends_in_numbers and not any(is_numeral(field) or is_missing(field) for field in row[usual:])

    for number, row in below_header:
        if any(row[usual:]) and any(map(is_numeral, row)) and not is_remark(row):
            raise InputError(
                f"row {number} has {len(row)} fields where most have {usual}; "
                "put quotation marks around a value that holds the separator, or give --range"
            )


def _refuse_open_quotes(rows: list[list[str]], delimiter: str) -> None:
    """A quotation mark that is never closed swallows the rows below it."""
    width = max(map(len, rows))
    for number, row in enumerate(rows, 1):
        last = row[-1] if row else ""
        if len(last) > MAX_TEXT_LENGTH or (len(row) < width and delimiter in last.partition("\n")[2]):
            raise InputError(f"row {number} has a quotation mark that is not closed")
