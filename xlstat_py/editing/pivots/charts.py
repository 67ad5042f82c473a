"""A pivot chart has a series for each column of its table and a point for each row, without the totals."""

from __future__ import annotations

from collections.abc import Iterator
from copy import deepcopy

from ...model.book import Book
from ...model.document.trees import Element, local_name
from ...syntax.address_text import parse_range, split_sheet
from ...syntax.addresses import Rect, column_letters, quote_sheet
from ...values.cells import Scalar
from ..chart_caches import ChartCache, charts_of, point_of, store_cache
from .axes import Axis
from .captions import Wording
from .drawing import Drawing
from .sources import Placed

_OWN_TO_A_SERIES = "spPr", "dPt", "extLst"


def _charts(book: Book, pivot: Placed) -> Iterator[str]:
    parts, name = book.parts, book.parts.tree(pivot.part).get("name")
    for _, chart in charts_of(book, parts):
        source = parts.tree(chart).findtext("{*}pivotSource/{*}name") or ""
        if split_sheet(source.partition("]")[2] or source, lenient=True) == (pivot.sheet.name, name):
            yield chart


def _plotted(axis: Axis) -> list[int]:
    return [at for at, line in enumerate(axis.lines) if line.kind == "data" and not axis.is_heading(line)]


def _series(root: Element, count: int) -> list[Element]:
    """New ones are like the last, in the next of the theme's colours."""
    found = root.findall("{*}chart/{*}plotArea/*/{*}ser")
    for series in found[count:]:
        series.getparent().remove(series)
    while 0 < len(found) < count:
        new = deepcopy(found[-1])
        new[:] = [child for child in new if local_name(child) not in _OWN_TO_A_SERIES]
        for name in ("{*}idx", "{*}order"):
            new.find(name).set("val", str(max(int(each.find(name).get("val")) for each in found) + 1))
        found[-1].addnext(new)
        found.append(new)
    return found[:count]


def _renew(reference: Element, pivot: Placed, cache: ChartCache, edges: dict[str, int]) -> None:
    if reference is None or (formula := reference.find("{*}f")) is None:
        return
    if rect := parse_range(split_sheet(formula.text or "")[1].replace("$", "")):
        top, left, bottom, right = rect._replace(**edges)
        corners = dict.fromkeys([f"${column_letters(left)}${top + 1}", f"${column_letters(right - 1)}${bottom}"])
        formula.text = f"{quote_sheet(pivot.sheet.name)}!{':'.join(corners)}"
    levels = cache.levels if local_name(reference) == "multiLvlStrRef" else cache.levels[:1]
    store_cache(reference, cache._replace(levels=levels), "General")


def renew_charts(
    book: Book, pivot: Placed, place: Rect, drawing: Drawing, wording: Wording, cells: list[list[Scalar]]
) -> None:
    """Excel draws them anew when it refreshes, but previews and other readers show what is stored."""
    rows, columns = _plotted(drawing.rows), _plotted(drawing.columns)
    if not (rows and columns and (charts := list(_charts(book, pivot)))):
        return
    levels, before = [dict[int, str]() for _ in drawing.rows.fields], tuple[int, ...]()
    for point, line in enumerate(drawing.rows.lines[at] for at in rows):
        for depth, label in drawing.items_of(drawing.rows, line)[line.repeated(before) :]:
            levels[-1 - depth][point] = wording.text(label)
        before = line.members
    down = {"top": place.top + drawing.top, "bottom": place.bottom}
    for chart in charts:
        for series, at in zip(_series(book.parts.edit(chart), len(columns)), columns, strict=False):
            col = drawing.left + at
            across = {"left": place.left + col, "right": place.left + col + 1}
            points = {n: text for n, row in enumerate(rows) if (text := point_of(cells[drawing.top + row][col]))}
            name = " - ".join(
                wording.text(label) for _, label in drawing.items_of(drawing.columns, drawing.columns.lines[at])
            )
            for holder, cache, edges in (
                ("val", ChartCache(len(rows), [points]), down | across),
                ("cat", ChartCache(len(rows), levels), down),
                ("tx", ChartCache(1, [{0: name}] * bool(name)), across),
            ):
                if cache.levels:
                    _renew(series.find(f"{{*}}{holder}/*"), pivot, cache, edges)
