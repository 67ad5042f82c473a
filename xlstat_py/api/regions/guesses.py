"""Telling the user of results that rest on a region which nothing in the file shows."""

from __future__ import annotations

from weakref import proxy

import numpy as np

from ...engine.evaluator import Evaluator
from ...functions.declaring.frame import Frame
from ...syntax.addresses import Rect
from ...values.cells import is_pending
from ...values.comparison import LAST_DIGITS, agree
from ...values.phrases import printable
from ...values.regions import Doubt, Finding
from ...xlsx.reading.sources import Source
from ..uncalculated import warn

_MOST_PENDING = 1000


class RegionWarning(UserWarning):
    """A result depends on regional settings that the file does not show."""


class Guesses:
    """Finds the region when a formula first needs it. It warns once of each doubt, and only where the result is not
    the one that Excel stored.
    """

    def __init__(self, evaluator: Evaluator, source: Source) -> None:
        # The workbook's environment holds this object, which must not keep the workbook alive.
        self._evaluator: Evaluator = proxy(evaluator)
        self._source = source
        self.pending: dict[tuple[Doubt, int], tuple[str, Frame]] = {}
        self._told: set[Doubt] = set()
        environment = evaluator.book.environment
        environment.find_region, environment.on_doubt = self._find, self._note

    def _find(self) -> Finding:
        from .finding import find_region

        return find_region(self._evaluator.book, self._source)

    def _note(self, doubt: Doubt, text: str) -> None:
        frame = self._evaluator.running
        if frame and doubt not in self._told and len(self.pending) < _MOST_PENDING:
            self.pending.setdefault((doubt, id(frame)), (text, frame))

    def warn(self, name: str) -> None:
        """Call it once the cells have their results."""
        pending, self.pending = self.pending, {}
        for (doubt, _), (text, frame) in pending.items():
            if doubt not in self._told and (place := _unconfirmed(frame)):
                self._told.add(doubt)
                options = "--region, --day-first or --month-first" if doubt is Doubt.ORDER else "--region"
                subject = f"{text!r} was read" if text else "it was calculated"
                message = (
                    f"{name}{': ' * bool(name)}{place}: {subject} as in {self._evaluator.book.environment.region}, but "
                    f"the file does not show {doubt.value}; give {options} (region= in Python)"
                )
                warn(printable(message), RegionWarning)


def _unconfirmed(frame: Frame) -> str:
    """The range around those of the frame's cells that do not hold their stored results."""
    if not frame.block.number:
        return "the formula"
    sheet = frame.block.sheet
    rows, cols = np.broadcast_arrays(np.atleast_1d(frame.row), np.atleast_1d(frame.col))
    addresses = sheet.store.addresses(rows, cols)
    values = sheet.store.values[addresses]
    new = ~(agree(values, sheet.store.stored[addresses], LAST_DIGITS, 0.0) | is_pending(values))
    if not new.any():
        return ""
    rows, cols = rows[new], cols[new]
    return sheet.label(Rect(int(rows.min()), int(cols.min()), int(rows.max()) + 1, int(cols.max()) + 1))
