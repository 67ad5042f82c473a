"""Give each column a name and a kind, and read the numbers that are written as text."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..syntax.addresses import cell_name, column_letters
from ..values.cells import Ints, Scalar
from ..values.errors import InputError
from .looks import FIGURE, MISSING, WORDS
from .numerals import Spelling, decimal_evidence, plain_runs, read_number
from .table import Column, Kind, Note, RawCells

_HUNDREDS = re.compile(r"-?[1-9]\d\d")
_CODE = re.compile(r"0\d+")


def column_names(header: Sequence[Scalar] | None, positions: Ints, notes: list[Note]) -> list[str]:
    """Names that differ from one another in more than case."""
    texts = [
        "" if value is None else f"{value:.15g}" if isinstance(value, float) else " ".join(str(value).split())
        for value in (header or [None] * len(positions))
    ]
    names, reserved, taken = [], {text.casefold() for text in texts}, set()
    for text, position in zip(texts, positions.tolist(), strict=True):
        letter = column_letters(position)
        name = stem = text or f"Column {letter}"
        copy = 1
        while name.casefold() in taken or (name != text and name.casefold() in reserved):
            copy += 1
            name = f"{stem} ({copy})"
        if header and name != text:
            template = "Column {letter} repeats a header, so it is called {name}."
            unnamed = "Column {letter} has no header, so it is called {name}."
            notes.append(Note(template if text else unnamed, letter=letter, name=name))
        names.append(name)
        taken.add(name.casefold())
    return names


def _holds_numbers(looks: Ints) -> bool:
    figures = np.count_nonzero(looks == FIGURE)
    return bool(figures and figures >= np.count_nonzero(looks == WORDS))


def _is_doubtful(body: RawCells, place: tuple[int, int]) -> bool:
    """Whether the mark in a text that reads both ways needs evidence. Beside 378, even 1.488 may be a thousand."""
    if "," in body.values[place] or body.separator == ";":
        return True
    texts = [value.strip() for value in body.values[:, place[1]] if isinstance(value, str)]
    return body.separator != "," and any(map(_HUNDREDS.fullmatch, texts))


def _decimal_marks(body: RawCells, looks: Ints) -> list[str]:
    """Each column's mark: the one that its own numbers need, or else the one that the other columns need."""
    evidence = []
    for col in range(looks.shape[1]):
        rows = decimal_evidence(body.values[:, col].tolist() if _holds_numbers(looks[:, col]) else [])
        evidence.append({mark: (row, col) for mark, row in rows.items()})

    def cite(place: tuple[int, int]) -> str:
        return f"{body.values[place]!r} in {cell_name(body.rows[place[0]], body.cols[place[1]])}"

    needed = {mark for found in evidence for mark in found} - {"?"}
    marks = []
    for found in evidence:
        if "." in found and "," in found:
            raise InputError(
                f"{cite(found['.'])} has a decimal point but {cite(found[','])} a decimal comma; "
                "correct one, or choose with --decimal . or --decimal ,"
            )
        choices = set(found) - {"?"} or needed
        if len(choices) != 1 and "?" in found and _is_doubtful(body, found["?"]):
            raise InputError(
                f"the mark in {cite(found['?'])} may set off decimals or thousands; "
                "name the decimal mark with --decimal . or --decimal ,"
            )
        marks.append(min(choices) if len(choices) == 1 else ".")
    return marks


def _column(name: str, values: list[Scalar], looks: Ints, position: int, decimal: str) -> Column:
    read: list[Any] = [] if (looks == FIGURE).any() else [None] * len(values)
    runs = list(plain_runs(values[len(read) :], decimal))
    for run, lines in runs:
        if lines:
            read += map(float, lines.replace(",", ".").split())
        else:
            read += [read_number(value, decimal) if isinstance(value, str) else value for value in run]
    texts: list[Any] = values
    spelling: Spelling | None
    if runs and all(lines for _, lines in runs):
        numbers, spelling = np.array(read), Spelling.of([lines for _, lines in runs], decimal)
    else:
        numbers = np.array([value if isinstance(value, float) else np.nan for value in read])
        texts = [
            text for text, number in zip(values, read, strict=True) if isinstance(text, str) and number is not None
        ]
        spelling = Spelling.of(texts, decimal) if texts else None
    # Postcodes and the like would lose their zeros.
    are_codes = all(map(str.isdigit, texts)) and any(map(_CODE.fullmatch, texts)) and len(set(map(len, texts))) == 1
    if are_codes or not _holds_numbers(looks):
        kept = [None if isinstance(value, str) and not value.strip() else value for value in values]
        return Column(name, Kind.TEXT if looks.any() else Kind.EMPTY, kept, numbers, position, spelling)
    for row in np.flatnonzero(np.isnan(numbers) & (looks != MISSING) & (looks > 0)).tolist():
        read[row] = values[row]
    return Column(name, Kind.NUMBERS, read, numbers, position, spelling, values if texts else None)


def typed_columns(names: list[str], body: RawCells, looks: Ints, decimal: str | None) -> list[Column]:
    marks = [decimal] * len(names) if decimal else _decimal_marks(body, looks)
    return [
        _column(name, body.values[:, col].tolist(), looks[:, col], int(body.cols[col]), marks[col])
        for col, name in enumerate(names)
    ]
