"""Which blocks have cells in a range."""

from __future__ import annotations

from collections.abc import Iterable

from ...model.blocks import owners_in
from ...model.sheet import Sheet
from ...syntax.addresses import Rect


class Owners:
    """Many formulas read the same ranges, so the answers are kept until a block gains or loses cells."""

    def __init__(self) -> None:
        self._known: dict[tuple[Sheet, Rect], Iterable[int]] = {}

    def within(self, sheet: Sheet, rect: Rect) -> Iterable[int]:
        """Block numbers, and perhaps 0."""
        if not sheet.has_formulas:
            return ()
        found = self._known.get((sheet, rect))
        if found is None:
            found = self._known[sheet, rect] = owners_in(sheet, rect)
        return found

    def forget(self) -> None:
        self._known.clear()
