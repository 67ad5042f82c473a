"""A table of data into a workbook of live statistics."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..api.workbook import Workbook, load, workspace_of
from ..api.workspace import Workspace
from ..files import PathLike, contents_of, naming, replacing
from ..model.book import Book
from ..tables import Dataset, Note, Reading, read_table
from ..tables.other_formats import is_other_format
from ..values.errors import InputError
from ..xlsx.file_types import content_type_for
from ..xlsx.package import is_package
from .building import Built
from .choices import Choices, choose
from .composition import NAMES, chosen_analyses, compose, with_parts_asked_for
from .draft import Draft
from .findings import first_sheet
from .place import data_page, in_workbook
from .remembering import Memory, recall, remember
from .replacing import refuse_broken_references, remove_earlier_report
from .results import Report
from .rows import Rows
from .selection import select
from .source import Source


def report(
    data: Any,
    output: PathLike | None = None,
    *,
    range: str | None = None,
    columns: str | Sequence[str] | None = None,
    exclude: str | Sequence[str] | None = None,
    y: str | None = None,
    by: str | None = None,
    labels: str | None = None,
    keep: str | float | None = None,
    rotate: bool | None = None,
    scale: str | Sequence[str] | None = None,
    clusters: int | None = None,
    spare: int | None = None,
    only: str | Sequence[str] | None = None,
    population: bool | None = None,
    covariance: bool | None = None,
    lang: str | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    region: str | None = None,
    forget: bool = False,
    limit: float = 1,
) -> Report:
    """Analyse a table in worksheet formulas, write the workbook to `output` if given, and return the figures.

    `data` is a workbook, CSV or TSV (a path, bytes or a binary file), a `Workbook`, a DataFrame or an array. A
    workbook is copied with the report's sheets added. The options are those of `xlstat report`: one that is None
    is as an earlier report in the workbook had it, or else has its default.
    """
    given = {key: value for key, value in locals().items() if key in Choices._fields and value is not None}
    name = os.fspath(data) if isinstance(data, str | os.PathLike) else ""
    with naming(name):
        data = _contents(data, limit, region)
        book = data if isinstance(data, Workbook) else Workbook(region=region, limit=limit)
        space = workspace_of(book)
        space.name = ""
        memory = Memory({}, {}) if forget else recall(space)
        if keep is not None:
            memory.settings.pop("keep", None)
        old_sheets, old_names = remove_earlier_report(space.calculator, NAMES)
        reading = _reading(Reading(range, header, decimal, encoding, region), memory)
        table = read_table(data, **reading._asdict())
        # The numbers as text would take more memory than all the rest of a long table.
        table.columns, notes = [column._replace(written=None) for column in table.columns], list(table.notes)
        selection = select(table, with_parts_asked_for(choose(table, given, memory.options, notes), given), notes)
        analyses = chosen_analyses(selection, notes)
    if output is not None:
        _check_output(output, space.model, name if table.sheet is None else "")

    with naming(name), space.working():
        draft = Draft(selection.choices, book.sheet_names, memory.settings)
        draft.notes, copied = notes, None
        if table.sheet:
            place = in_workbook(table, space.model.existing_sheet(table.sheet), draft.options.spare)
        else:
            copied, place = data_page(draft, table, selection)
        source = Source(draft, selection, place)
        rows = Rows(source, "Rows used", source.variables)
        headings = compose(rows, analyses)
        _respect_workbook(draft, space.model)
        origin = table.range if table.sheet or not name else f"{Path(name).name}, {table.range}"
        first = first_sheet(rows, headings, origin)
        pages = [first.page, *draft.results, *draft.workings]
        lost_sheets = {sheet.lower() for sheet in old_sheets} - {page.name.lower() for page in pages}
        refuse_broken_references(space.model, lost_sheets, [each for each in old_names if each not in draft.names])
        built = Built(book, draft, pages, copied, remember(space, source, table, reading))
        _check_rows(built, rows, table)
    return Report(
        data=_saved(space, output),
        output=None if output is None else os.fspath(output),
        range=table.range,
        variables=rows.names,
        labels=selection.labels.name if selection.labels else None,
        rows_used=len(rows.numbers),
        rows_left_out=len(table.rows) - len(rows.numbers),
        sheets=[page.name for page in pages],
        findings=built.sentences(first.findings),
        warnings=built.sentences(first.warnings),
        notes=[draft.say(note.template, **note.values) for note in draft.notes],
        uncalculated=built.uncalculated,
        lang=draft.options.lang,
        **built.figure(draft.figures),
    )


def _reading(given: Reading, memory: Memory) -> Reading:
    """How the table was read last time holds until another range is given."""
    earlier = memory.options if given.range is None else {}
    return given._replace(**{key: earlier.get(key) for key, value in given._asdict().items() if value in (None, "")})


def _check_rows(built: Built, rows: Rows, table: Dataset) -> None:
    if (differing := (built.cells(rows.used)[: len(table.rows), 0] == 1) != rows.selection.complete).any():
        row = table.rows[differing.argmax()] + 1
        raise InputError(
            f"row {row} has text that a spreadsheet would not read as we do; retype it as a number or clear it"
        )


def _saved(space: Workspace, output: PathLike | None) -> bytes:
    content = space.to_bytes("" if output is None else Path(output).suffix)
    if output is not None:
        with replacing(output) as file:
            file.write(content)
    return content


def _contents(data: Any, limit: float, region: str | None) -> Any:
    """A workbook of our own to add to, other files as bytes, and anything else as it is."""
    content = data.copy() if isinstance(data, Workbook) else contents_of(data)
    if isinstance(content, bytes) and is_package(content) and not is_other_format(content):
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
