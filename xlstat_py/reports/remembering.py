"""A report keeps its options and settings in its workbook, for the next time that it is made.

Hidden names point at them, so they are found after sheets are renamed and rows inserted.
"""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from ..api.locating import locate, sheet_named
from ..api.workspace import Workspace
from ..model.grids import Area
from ..syntax.addresses import MAX_ROWS, Rect
from ..tables import Dataset, Reading
from ..values.cells import Scalar
from ..values.errors import InputError
from .layout import theme
from .layout.refs import Ref
from .place import filled_cells
from .source import Source

KEPT = "xlstat_kept_"
_PIECE = 30_000
"""Of the options' JSON, in one cell."""


class Memory(NamedTuple):
    options: dict[str, Any]
    settings: dict[str, list[Scalar]]


def recall(space: Workspace) -> Memory:
    with space.working():
        return _recalled(space)


def _recalled(space: Workspace) -> Memory:
    book, found = space.model, dict[str, Area]()
    for (owner, key), name in book.names.items():
        if owner is None and key.startswith(KEPT):
            found |= {key.removeprefix(KEPT): a for a in space.calculator.areas_of(name.formula, book.sheets[0])}
    data = found.pop("data", None)
    values = {key: area.sheet.pool.unbox_all(space.current(area).cells()) for key, area in found.items()}
    try:
        options = dict(json.loads("".join(map(str, values.pop("choices", ["{}"])))))
    except (ValueError, TypeError):
        raise InputError("the choices that the report keeps were overwritten; give --forget") from None
    extent = options.pop("extent", None)
    if data and extent:
        options["range"] = data.sheet.name if extent == "sheet" else _cells(data, extent == "growing")
    return Memory(options, values)


def _cells(area: Area, grows: bool) -> str:
    top, left, bottom, right = area.rect
    while grows and bottom < MAX_ROWS and filled_cells(area.sheet, Rect(bottom, left, bottom + 1, right)):
        bottom += 1
    return area.sheet.label(Rect(top, left, bottom, right))


def _extent(space: Workspace, source: Source, table: Dataset, wanted: str | None) -> tuple[str, Ref | None]:
    """How the data are found again: on their sheet, by their name, or in cells that rows may be added under."""
    place, book = source.place, space.model
    whole = Ref(place.sheet, Rect(0, 0, len(table.rows) + 1, len(table.columns)))
    if not wanted or (sheet_named(book, wanted) if place.is_users else ":" not in wanted):
        return "sheet", whole
    if not place.is_users:
        return "growing", whole
    if book.name(wanted, None) or wanted.lower().partition("[")[0] in book.tables:
        return "", None
    area = locate(space.calculator, wanted)
    _, left, bottom, right = area.rect
    is_closed = bottom == MAX_ROWS or filled_cells(area.sheet, Rect(bottom, left, bottom + 1, right))
    return "cells" if is_closed else "growing", Ref(area.sheet.name, area.rect)


def remember(space: Workspace, source: Source, table: Dataset, reading: Reading) -> dict[str, Ref]:
    """Writes the options, and returns the hidden names to define."""
    draft, (extent, data) = source.draft, _extent(space, source, table, reading.range)
    options = draft.options._asdict() | {"extent": extent, "range": None if extent else reading.range}
    options |= {"header": reading.header, "decimal": reading.decimal} if source.place.is_users else {"header": True}
    text = json.dumps(options)
    pieces = [text[at : at + _PIECE] for at in range(0, len(text), _PIECE)]
    cells = source.page.write(source.choices.part(0, 0, 1, len(pieces)), pieces, theme.LABEL)
    return {KEPT + key: ref for key, ref in {**draft.settings, "choices": cells, "data": data}.items() if ref}
