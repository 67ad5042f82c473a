"""Inserting and deleting cells, as a mapping from old places to new."""

from __future__ import annotations

from typing import NamedTuple

from .addresses import MAX_COLS, MAX_ROWS, Rect

LIMITS = MAX_ROWS, MAX_COLS
"""By axis: 0 for rows and 1 for columns."""


def with_span(rect: Rect, axis: int, start: int, end: int) -> Rect:
    return Rect(rect.top, start, rect.bottom, end) if axis else Rect(start, rect.left, end, rect.right)


class Move(NamedTuple):
    """`by` rows or columns are inserted before `at`. If `by` is negative, as many are deleted from `at` on."""

    axis: int
    at: int
    by: int
    band: tuple[int, int] | None = None
    """Where not whole rows move, the columns that do."""
    block: Rect | None = None
    """The rows of data that grow or shrink at their end by this move. Ranges that covered them go on doing so."""
    shifts: bool = True
    """False if the block only grows into empty cells."""

    @property
    def zone(self) -> Rect:
        """The new cells, or the deleted ones."""
        start, end = self.band or (0, LIMITS[1 - self.axis])
        return with_span(Rect(start, start, end, end), self.axis, self.at, self.at + abs(self.by))

    @property
    def resumes(self) -> int:
        """The first of the old lines that move."""
        return self.at - min(self.by, 0)

    def carries(self, rect: Rect) -> bool:
        """Whether it lies in the columns that move."""
        return self.shifts and (self.band is None or (self.band[0] <= rect.left and rect.right <= self.band[1]))

    def touches(self, rect: Rect) -> bool:
        """Whether any of its cells moves or goes."""
        in_band = self.band is None or (rect.left < self.band[1] and self.band[0] < rect.right)
        return self.shifts and in_band and rect[self.axis + 2] > self.at

    def tears(self, rect: Rect) -> bool:
        """Whether it would no longer be a rectangle."""
        return self.touches(rect) and not self.carries(rect)

    def splits(self, rect: Rect) -> bool:
        """Whether it would be torn, get new cells in its middle, or lose only some."""
        if not self.touches(rect):
            return False
        start, end = rect[self.axis :: 2]
        return not self.carries(rect) or start < self.at or start < self.resumes < end

    def line(self, position: int) -> int:
        """Where a row or a column is afterwards. For one that is deleted, the place of the gap."""
        return position if position < self.at else max(position + self.by, self.at)

    def place(self, row: int, col: int) -> tuple[int, int] | None:
        """None for a cell that is deleted or pushed off the sheet."""
        position = col if self.axis else row
        if position < self.at or not self.shifts or (self.band and not self.band[0] <= col < self.band[1]):
            return row, col
        if position < self.resumes or position + self.by >= LIMITS[self.axis]:
            return None
        return (row, col + self.by) if self.axis else (row + self.by, col)

    def covers_block(self, rect: Rect) -> bool:
        block = self.block
        return (
            block is not None
            and rect.top <= block.top
            and block.overlap(rect) is not None
            and rect.bottom >= block.bottom
        )

    def rect(self, rect: Rect, grows: bool = False) -> Rect | None:
        """None if all of it is deleted. With `grows`, one that ends just before new cells takes them in."""
        axis, at, by, limit = self.axis, self.at, self.by, LIMITS[self.axis]
        start, end = rect[axis::2]
        if by > 0 and grows and end == at:
            return with_span(rect, axis, start, min(end + by, limit))
        # The last line stays the last: it is how a relative reference says "before the first".
        if end <= at or end - start == limit or self.resumes <= start == limit - 1:
            return rect
        if not self.carries(rect):
            # Excel leaves such a range alone, but one that ran past a growing block has to keep its rows.
            extends = by > 0 and self.shifts and self.covers_block(rect)
            return with_span(rect, axis, start, min(end + by, limit)) if extends else rect
        # A range that runs to the end of the sheet goes on doing so.
        end = limit if end == limit and start < end - 1 else min(max(end + by, at), limit)
        start = self.line(start)
        return with_span(rect, axis, start, end) if start < end else None

    def data_rect(self, rect: Rect) -> Rect | None:
        """For a range of data, which follows a growing block."""
        return self.rect(rect, self.covers_block(rect))

    def format_rect(self, rect: Rect) -> Rect | None:
        """For a range of formats, which new cells take from the cells before them."""
        return self.rect(rect, self.carries(rect) or self.covers_block(rect))
