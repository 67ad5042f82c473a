"""Values as people and JSON want to see them."""

from __future__ import annotations

from typing import Any

import numpy as np

from ..model.grids import Area
from ..values.cells import BLANK_CELL, Cells, is_blank, is_pending
from ..values.errors import ExcelError
from ..values.phrases import printable, quoted

_SHOWN_OF_A_RANGE = 4
_LONGEST_TEXT = 60


def shown(value: Any) -> str:
    """Text is quoted, so that "5" and 5 look different and control characters do nothing."""
    if isinstance(value, str):
        text = value if len(value) <= _LONGEST_TEXT else f"{value[:_LONGEST_TEXT]}..."
        return quoted(printable(text))
    if isinstance(value, bool):
        return str(value).upper()
    return "(blank)" if value is None else f"{value:.15g}" if isinstance(value, float) else str(value)


def folded(area: Area, layer: Cells) -> str:
    """A range in a few words, from the current values or the stored ones."""
    store = area.sheet.store
    cells = store.window(layer, area.rect if area.size == 1 else store.clip(area.rect))
    cells = np.where(is_pending(cells), BLANK_CELL, cells)
    if area.size == 1:
        return shown(area.sheet.pool.unbox(cells.item()))
    filled = cells[~is_blank(cells)]
    first = ", ".join(map(shown, area.sheet.pool.unbox_all(filled[:_SHOWN_OF_A_RANGE])))
    return f"{{{first}, ...}} ({len(filled):,} values)" if len(filled) > _SHOWN_OF_A_RANGE else f"{{{first}}}"


def as_json(value: Any) -> Any:
    """An error becomes {"error": "#N/A"}, which no text can be mistaken for."""
    if isinstance(value, ExcelError):
        return {"error": value.value}
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    return value.isoformat() if hasattr(value, "isoformat") else value
