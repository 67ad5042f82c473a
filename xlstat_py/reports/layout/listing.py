"""The long tables of a report, with a row for each sample."""

from __future__ import annotations

from collections.abc import Sequence

from . import theme
from .pages import Page
from .refs import Ref


class Listing:
    """A table with a row for each sample, whose columns are added in groups. It ends its page."""

    def __init__(self, page: Page, corner: str, samples: int, *, grouped: bool = False, lines: Sequence[str] = ()):
        """`lines` label the rows of figures between the header and the samples."""
        self.page, self._free = page, 1
        self._header = page.take(1 + grouped, 1, 0).rect.bottom - 1
        page.write(page.at(self._header, 0), [corner], theme.LEFT_HEADER)
        if lines:
            page.labelled(lines, 1)
        page.freeze(1)
        page.sheet.repeated = range(self._header - grouped, self._header + 1)
        self.labels = page.take(samples, 1, 0)

    def untitled(self, width: int, group: str = "") -> Ref:
        page, left = self.page, self._free
        if group and left > 1:
            page.sheet.widths[left], left = 2, left + 1
        self._free = left + width
        if group:
            page.sheet.bands.append((page.at(self._header - 1, left, 1, width).rect, group))
            for col in range(left, left + width):
                page.make_room([group[: len(group) // width + 1]], col)
        return page.at(self.labels.rect.top, left, self.labels.height, width)

    def columns(self, names: Sequence[str], group: str = "") -> Ref:
        cells = self.untitled(len(names), group)
        self.page.column_titles(self.line(cells, -1), names)
        return cells

    def line(self, columns: Ref, line: int) -> Ref:
        """The cells above some columns, in one of the rows of figures. Line -1 is the header."""
        return self.page.at(self._header + 1 + line, columns.rect.left, 1, columns.width)
