"""A sheet that is filled from the top down, with labels in its first column."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from ...syntax.addresses import Rect, quote_sheet
from ...values.cells import Scalar
from . import theme
from .charts import CHART_HEIGHT, Chart
from .printing import across_of, continuation
from .refs import Ref
from .sheets import DIGIT_PIXELS, ColorScale, Constants, Formulas, Highlight, NewSheet, Style, Typeface
from .widths import column_at, prose_width, text_width, widen_for_numbers
from .wording import Live, literal

COLUMN_WIDTH, _NARROWEST = 12, 8
_WIDEST_TITLE, _LONGEST_REMARK = 34, 120
_WIDEST_LABEL, _NARROWEST_LABEL, _SENTENCE_WIDTH = 60, 14, 92
_LINE_POINTS, _HIGHEST_ROW, _LONGEST_KEPT_WHOLE = 15, 409, 5000
_ROW_PIXELS, _CHART_GAP, _WIDEST_HEADING = 24, 12, 40


class Page:
    def __init__(self, name: str, tab_color: str = theme.NAVY) -> None:
        self.name, self.sheet = name, NewSheet(name, tab_color, repeated=range(0))
        self.row = 0
        """The first free row."""
        self.sheet.widths[0] = _NARROWEST_LABEL
        self._own_prefix = re.compile(rf"(?<![\w.']){re.escape(quote_sheet(name))}!")
        self._sentences: dict[int, str] = {}
        self._headings: dict[int, str] = {}
        self._continued = range(0)
        self.spare_lines: dict[int, int] = {}
        """For the rows whose sentences an edit may lengthen by whole lines."""
        self._charts: list[tuple[int, list[Chart]]] = []
        self.sentence_width, self.column_width = _SENTENCE_WIDTH, _NARROWEST

    def at(self, row: int, col: int, height: int = 1, width: int = 1) -> Ref:
        return Ref(self.name, Rect(row, col, row + height, col + width))

    def take(self, height: int, width: int, col: int = 1) -> Ref:
        """The next free rows."""
        self.row += height
        return self.at(self.row - height, col, height, width)

    def local(self, formula: object) -> str:
        return self._own_prefix.sub("", str(formula))

    def fill(
        self, cells: Ref, formula: object, style: Style | Sequence[Style], *, array: bool = False, each: bool = False
    ) -> Ref:
        """Copy a formula over the cells, or enter it over them as an `array`, or as an array in `each` of them.

        Several styles are those of the columns, or in one column those of the rows.
        """
        first, *rest = [style] if isinstance(style, Style) else style
        line = cells.col if cells.width > 1 else cells.row
        others = [(line(at).rect, other) for at, other in enumerate(rest, 1) if other != first]
        self.sheet.contents.append(Formulas(cells.rect, first, self.local(formula), array or each, others, each))
        return cells

    def write(self, cells: Ref, values: Sequence[Scalar], style: Style) -> Ref:
        """Put constants into a row or a column. Text stays text, whatever it starts with."""
        self.sheet.contents.append(Constants(cells.rect, style, values))
        return cells

    def make_room(self, texts: Sequence[str], col: int = 0) -> None:
        needed = min(max(map(text_width, texts), default=0) + 2, _WIDEST_LABEL)
        self.sheet.widths[col] = max(self.sheet.widths.get(col, self.column_width), math.ceil(needed))

    def title(self, text: str) -> None:
        self.sheet.heights[self.row] = 30
        self.write(self.take(1, 1, 0), [text], theme.TITLE)

    def section(self, text: str, *, spaced: bool = True, points: int = 22) -> None:
        self.row += spaced
        self.sheet.blocks.append(self.row)
        self.sheet.heights[self.row], self._headings[self.row] = points, text
        self.write(self.take(1, 1, 0), [text], theme.SECTION)

    def sentence(self, text: str | Live, style: Style = theme.SENTENCE) -> Ref:
        """A line across the page."""
        self._sentences[self.row] = text if isinstance(text, str) else text.sample
        cell = self.take(1, 1, 0)
        return self.write(cell, [text], style) if isinstance(text, str) else self.fill(cell, text.formula, style)

    def warning(self, condition: object, text: str | Live) -> Ref:
        """A sentence that shows while the condition holds."""
        formula, sample = (literal(text), text) if isinstance(text, str) else text
        return self.sentence(Live(f'IFERROR(IF({condition},{formula},""),"")', sample), theme.WARNING)

    def fit_header(self, cells: Ref, names: Sequence[str]) -> None:
        """Make the row high enough for these names to wrap."""
        top, left = cells.rect[:2]
        widths = [self.sheet.widths.get(left + at, self.column_width) for at in range(len(names))]
        lines = max(math.ceil(text_width(name) / (width - 1.5)) for name, width in zip(names, widths, strict=True))
        self.sheet.heights[top] = max(self.sheet.heights.get(top, 0), min(lines, 8) * _LINE_POINTS + 6)

    def column_titles(self, cells: Ref, names: Sequence[str]) -> Ref:
        for at, name in enumerate(names):
            # Text wraps between words, but Chinese without spaces anywhere, which reads badly.
            whole = text_width(name) < (COLUMN_WIDTH + 3 if name.isascii() or " " in name else _WIDEST_TITLE)
            half = name[: min(len(name) // 2 + 2, _WIDEST_TITLE // 2)]
            self.make_room([name] if whole else [*name.split(), half], cells.rect.left + at)
        self.fit_header(cells, names)
        return self.write(cells, names, theme.HEADER)

    def header(self, corner: str, names: Sequence[str]) -> Ref:
        self.write(self.at(self.row, 0), [corner], theme.LEFT_HEADER)
        return self.column_titles(self.take(1, len(names)), names)

    def labelled(self, labels: Sequence[str], width: int, col: int = 1) -> Ref:
        """Rows with these labels, whose other cells are yet to be filled."""
        self.make_room(labels)
        self.write(self.at(self.row, 0, len(labels)), labels, theme.LABEL)
        return self.take(len(labels), width, col)

    def line(self, label: str, formula: object, style: Style | Sequence[Style], width: int = 1) -> Ref:
        return self.fill(self.labelled([label], width), formula, style)

    def matrix(self, title: str, rows: Sequence[str], cols: Sequence[str], remark: str = "") -> Ref:
        self.section(title)
        if remark:
            self.sentence(remark)
        self.header("", cols)
        return self.labelled(rows, len(cols))

    def shade(self, cells: Ref, stops: dict[float, str]) -> None:
        self.sheet.color_scales.append(ColorScale(cells.rect, stops))

    def freeze(self, cols: int = 0, *, repeat: bool = False) -> None:
        """Keep the rows so far in view, and `repeat` the last of them on each printed page."""
        self.sheet.repeated = range(self.row - repeat, self.row)
        self.sheet.frozen = self.row, cols

    def highlight(self, cells: Ref, condition: str, style: Style) -> None:
        self.sheet.highlights.append(Highlight(cells.rect, self.local(condition), style))

    def chart_rows(self, height: int = CHART_HEIGHT, *, spaced: bool = True) -> int:
        """Set rows aside for charts."""
        self.row += spaced
        self.sheet.blocks.append(self.row - 1)
        top, _, bottom, _ = self.take(height // _ROW_PIXELS, 1).rect
        self.sheet.heights |= dict.fromkeys(range(top, bottom), _ROW_PIXELS * 0.75)
        return top

    def place(self, row: int, *charts: Chart, left: int = 0) -> None:
        """Side by side from `left` pixels, in rows that were set aside."""
        for chart in charts:
            chart.row = row
        self._charts.append((left, list(charts)))

    def gallery(self, charts: Sequence[Chart], abreast: int, left: int = 0) -> None:
        for at in range(0, len(charts), abreast):
            self.place(self.chart_rows(charts[at].size[1]), *charts[at : at + abreast], left=left)

    def finished(self) -> NewSheet:
        """Lay out what depends on the widths of the columns."""
        sheet = self.sheet
        used = self.at(0, 0, self.row, sheet.extent.right)
        widen_for_numbers(sheet, self.column_width)
        if not sheet.is_hidden:
            self.highlight(used, f"ABS(N({used.each}))>={theme.TOO_LONG:.0f}", theme.BRIEF)
        self._span = column_at(sheet, DIGIT_PIXELS * self.sentence_width - 1, self.column_width)[0] + 1
        for left, charts in self._charts:
            column_at(sheet, left + sum(chart.size[0] + _CHART_GAP for chart in charts) - _CHART_GAP, self.column_width)
        sheet.charts = [chart for _, charts in self._charts for chart in charts]
        starts = [] if sheet.is_hidden else self._page_starts()
        self._span = min([self._span, *starts])
        self._place_charts(
            DIGIT_PIXELS * sum(sheet.widths[col] for col in range(min(starts, default=len(sheet.widths))))
        )
        for (row, left, _, right), title in sheet.bands:
            for start, end in pairwise([left, *(col for col in starts if left < col < right), right]):
                sheet.merged += [self.at(row, start, 1, end - start).rect] * (end - start > 1)
                self.write(self.at(row, start), [title], theme.GROUP)
        return sheet

    def _page_starts(self) -> list[int]:
        """Pages to the right of the first repeat the first column, so the text among their rows has to fit in it."""
        if rest := continuation(self.sheet, across_of(self.sheet)):
            self._continued = range(rest.top, rest.bottom)
            needed = [1.1 * text_width(text) for row, text in self._headings.items() if row in self._continued]
            self.sheet.widths[0] = max(self.sheet.widths[0], math.ceil(min(max(needed, default=0), _WIDEST_HEADING)))
        return across_of(self.sheet).breaks

    def _place_charts(self, room: float) -> None:
        """They are narrowed where they would reach beyond the `room` in pixels of the first printed page."""
        for left, charts in self._charts:
            share = min(1, (room - left - _CHART_GAP * (len(charts) - 1)) / sum(chart.size[0] for chart in charts))
            for chart in charts:
                chart.size = int(chart.size[0] * share), chart.size[1]
                chart.anchor = column_at(self.sheet, left, self.column_width)
                left += chart.size[0] + _CHART_GAP

    def fitted(self, shown: Callable[[Ref], Sequence[str]], face: Typeface) -> NewSheet:
        """Make room for the text that each sentence has `shown`, or else for what it may show."""
        sheet = self.sheet
        for row, sample in self._sentences.items():
            span = 1 if row in self._continued and len(sample) <= _LONGEST_REMARK else self._span
            text, room = "".join(shown(self.at(row, 0))) or sample, sum(sheet.widths[col] for col in range(span))
            lines = sum(math.ceil(prose_width(line, face) / (room - 3)) for line in text.split("\n"))
            sheet.merged += [Rect(row, 0, row + 1, span)] * (span > 1)
            sheet.heights[row] = min((lines + self.spare_lines.get(row, 0)) * _LINE_POINTS + 3, _HIGHEST_ROW)
        sheet.blocks += [self.row] * (self.row < _LONGEST_KEPT_WHOLE)
        return sheet
