"""A table of data into a workbook of live statistics."""

from __future__ import annotations

import csv
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ..api.workbook import Workbook, load, workspace_of
from ..files import PathLike, contents_of, naming, replacing
from ..model.book import Book
from ..tables import Dataset, Note, read_table
from ..values.errors import InputError
from ..xlsx.file_types import content_type_for
from ..xlsx.package import is_package
from .analyses.data import data_page, in_workbook
from .analyses.overview import overview_page
from .analyses.rows import Rows
from .building import Built
from .composition import compose
from .draft import NAMES, PARTS, Draft, Options
from .labels import FONTS
from .replacing import refuse_broken_references, remove_earlier_report
from .results import Report
from .selection import select


def report(
    data: Any,
    output: PathLike | None = None,
    *,
    range: str | None = None,
    columns: str | Sequence[str] | None = None,
    y: str | None = None,
    labels: str | None = None,
    only: str | Sequence[str] | None = None,
    population: bool = False,
    covariance: bool = False,
    lang: str = "en",
    header: bool | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    region: str | None = None,
    limit: float = 1,
) -> Report:
    """Analyse a table in worksheet formulas, write the workbook to `output` if given, and return the figures.

    `data` is a workbook, CSV or TSV (a path, bytes or a binary file), a `Workbook`, a DataFrame or an array. A
    workbook is copied with the report's sheets added. The options are those of `xlstat report`.
    """
    if lang not in FONTS:
        raise InputError(f"there is no language {lang!r}; choose from {', '.join(FONTS)}")
    options = Options(_parts(only), population, covariance, lang)
    name = os.fspath(data) if isinstance(data, str | os.PathLike) else ""
    with naming(name):
        data = _contents(data, limit, region)
        book = data if isinstance(data, Workbook) else Workbook(region=region, limit=limit)
        space = workspace_of(book)
        space.name = ""
        old_sheets, old_names = remove_earlier_report(space.calculator, NAMES)
        table = read_table(data, range=range, header=header, decimal=decimal, encoding=encoding, region=region)
        selection = select(table, None if columns is None else _column_names(table, columns), y, labels)
    if output is not None:
        _check_output(output, space.model, name if table.sheet is None else "")

    draft = Draft(options, book.sheet_names)
    draft.notes += [*table.notes, *selection.notes]
    copied, place = (
        (None, in_workbook(table, table.sheet)) if table.sheet else data_page(draft, table, selection.variables)
    )
    rows = Rows(draft, selection, place)
    compose(draft, rows, selection)
    _respect_workbook(draft, space.model)
    source = table.range if table.sheet or not name else f"{Path(name).name}, {table.range}"
    pages = [overview_page(draft, rows, selection, source), *draft.results, *draft.workings]
    new_sheets = {page.name.lower() for page in pages}
    with naming(name):
        lost_sheets = [sheet for sheet in old_sheets if sheet.lower() not in new_sheets]
        refuse_broken_references(space.model, lost_sheets, [each for each in old_names if each not in draft.names])
        built = Built(book, draft, pages, copied)
    if (differing := (built.cells(rows.used)[:, 0] == 1) != selection.complete).any():
        row = table.rows[differing.argmax()] + 1
        raise InputError(
            f"row {row} has text that a spreadsheet would not read as we do; retype it as a number or clear it"
        )
    content = space.to_bytes("" if output is None else Path(output).suffix)
    if output is not None:
        with replacing(output) as file:
            file.write(content)
    return Report(
        output=None if output is None else os.fspath(output),
        range=table.range,
        variables=rows.names,
        labels=selection.labels.name if selection.labels else None,
        rows_used=len(selection.numbers),
        rows_left_out=rows.height - len(selection.numbers),
        sheets=[page.name for page in pages],
        notes=[str(note) for note in draft.notes],
        uncalculated=built.uncalculated,
        data=content,
        **{part: {key: built.figure(each) for key, each in found.items()} for part, found in draft.figures.items()},
    )


def _parts(only: str | Sequence[str] | None) -> frozenset[str]:
    wanted = PARTS if only is None else only.split(",") if isinstance(only, str) else only
    parts = frozenset(part.strip().lower().replace("standardised", "standardized") for part in wanted)
    if not parts or not parts <= set(PARTS):
        raise InputError(f"there is no part {min(parts - set(PARTS), default='')!r}; choose from {', '.join(PARTS)}")
    # Checks need something to check.
    return parts | {"summary"} if parts == {"checks"} else parts


def _column_names(table: Dataset, columns: str | Iterable[str]) -> list[str]:
    if not isinstance(columns, str):
        return [str(name) for name in columns]
    if any(column.name == columns for column in table.columns):
        return [columns]
    return next(csv.reader([columns.replace("，", ",")], skipinitialspace=True))


def _contents(data: Any, limit: float, region: str | None) -> Any:
    """A workbook of our own to add to, other files as bytes, and anything else as it is."""
    content = data.copy() if isinstance(data, Workbook) else contents_of(data)
    if isinstance(content, bytes) and is_package(content):
        return load(content, region=region, limit=limit)
    return content.encode() if isinstance(content, str) else content


def _check_output(output: PathLike, original: Book, text_file: str) -> None:
    with naming(output):
        if text_file and os.path.exists(output) and os.path.samefile(output, text_file):
            raise InputError("the report would overwrite its data")
        content_type_for(original.parts, Path(output).suffix)


def _respect_workbook(draft: Draft, original: Book) -> None:
    """Its settings and names stay as they are, even where they are in the report's way."""
    if original.precision_as_displayed:
        template = "The workbook is set to precision as displayed, which rounds every step and makes checks fail."
        draft.notes.append(Note(template))
    for name in list(draft.names):
        if original.name(name, None) or name.lower() in original.tables:
            draft.notes.append(Note("The workbook has its own {name}, which was left as it is.", name=name))
            del draft.names[name]
