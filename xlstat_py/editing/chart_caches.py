"""A chart stores the values that it shows. Excel draws from the cells, but previews and other readers do not."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from html import escape
from typing import NamedTuple

import numpy as np

from ..engine.calculator import Calculator
from ..model.book import Book
from ..model.document.parts import Parts
from ..model.document.trees import Element, add_child, in_namespace, is_on, local_name
from ..model.document.units import decode_units, encode_units
from ..model.grids import Area
from ..model.sheet import Sheet
from ..values.cells import Scalar
from ..values.comparison import LAST_DIGITS
from ..values.errors import NA

_CACHES = {"numRef": "numCache", "strRef": "strCache", "multiLvlStrRef": "multiLvlStrCache"}
_MOST_POINTS = 1 << 21


class ChartCache(NamedTuple):
    size: int
    levels: list[dict[int, str]]
    """The points that are not blank, by index. Only categories in several rows or columns have more than one level."""


def charts_of(book: Book, parts: Parts) -> Iterator[tuple[Sheet, str]]:
    for sheet in book.sheets:
        for drawing in parts.related(sheet.part, "drawing") if sheet.part else ():
            yield from ((sheet, chart) for chart in parts.related(drawing, "chart"))


def _stored(cache: Element) -> ChartCache:
    levels = [
        {int(point.get("idx", 0)): decode_units(point.findtext("{*}v") or "") for point in level.iterfind("{*}pt")}
        for level in cache.findall("{*}lvl") or [cache]
    ]
    return ChartCache(int(next(iter(cache.xpath("*[local-name()='ptCount']/@val")), 0)), levels)


def _points(area: Area, numbers: bool, visible_only: bool) -> list[str | None]:
    """In reading order."""
    sheet, values = area.sheet, area.sheet.pool.unbox_all(area.cells())
    if numbers:
        points = list(map(point_of, values))
    else:
        points = [None if v is None else text for v, text in zip(values, sheet.shown(area.rect), strict=True)]
    if visible_only:
        rows, cols = np.divmod(np.arange(area.size), area.shape[1]) + np.array(area.rect[:2])[:, None]
        if len(hidden := sheet.hidden_cells(rows, cols).nonzero()[0]):
            return np.delete(np.array(points, object), hidden).tolist()
    return points


def point_of(value: Scalar) -> str | None:
    """A chart plots text as 0, and leaves out blanks and #N/A."""
    if type(value) is float:
        return repr(value).removesuffix(".0")
    return None if value is None else str(NA) if value is NA else "0"


def _current(areas: list[Area], reference: Element, visible_only: bool) -> ChartCache:
    kind, (height, width) = local_name(reference), areas[0].shape
    if kind == "multiLvlStrRef" and len(areas) == 1:
        # The innermost level comes first.
        columns = [areas[0].part(0, col, height, 1) for col in range(width)]
        lines = columns if height >= width else [areas[0].part(row, 0, 1, width) for row in range(height)]
        levels = [_points(line, False, visible_only) for line in reversed(lines)]
    else:
        levels = [[point for area in areas for point in _points(area, kind == "numRef", visible_only)]]
    return ChartCache(
        len(levels[0]), [{at: text for at, text in enumerate(each) if text is not None} for each in levels]
    )


def _same_point(first: str, second: str) -> bool:
    try:
        return first == second or abs(float(first) - float(second)) <= LAST_DIGITS * abs(float(first))
    except ValueError:
        return False


def _same(first: ChartCache, second: ChartCache) -> bool:
    keys = [[level.keys() for level in cache.levels] for cache in (first, second)]
    pairs = ((a[at], b[at]) for a, b in zip(first.levels, second.levels, strict=True) for at in a)
    return first.size == second.size and keys[0] == keys[1] and all(_same_point(*pair) for pair in pairs)


def store_cache(reference: Element, new: ChartCache, code: str) -> None:
    name = _CACHES[local_name(reference)]
    if (cache := reference.find(f"{{*}}{name}")) is None:
        cache = add_child(reference, name)
        if (formula := reference.find("{*}f")) is not None:
            formula.addnext(cache)
        if name == "numCache":
            add_child(cache, "formatCode").text = encode_units(code)
    cache[:] = cache.findall("{*}formatCode")
    add_child(cache, "ptCount", val=str(new.size))
    for level in new.levels:
        parent = add_child(cache, "lvl") if name == "multiLvlStrCache" else cache
        texts = map(escape, map(encode_units, level.values()))
        points = "".join([f'<pt idx="{at}"><v>{text}</v></pt>' for at, text in zip(level, texts, strict=True)])
        parent.extend(in_namespace(f"<lvl>{points}</lvl>", parent))


def renew_chart_caches(calculator: Calculator, parts: Parts) -> None:
    """In `parts`, a copy of the workbook's. A chart is left as it is unless its cells have changed."""
    charts = list(charts_of(calculator.book, parts))
    changed = {sheet for sheet in calculator.book.sheets if charts and sheet.is_read and sheet.has_changed()}

    @functools.cache  # Charts often share their categories.
    def areas_of(formula: str, home: Sheet) -> list[Area]:
        return [area.without_blank_end() for area in calculator.areas_of(formula, home)]

    current: dict[tuple[object, ...], ChartCache] = {}
    for home, part in charts:
        is_edited = parts.is_changed(part)
        if not (changed or is_edited):
            continue
        root = parts.tree(part)
        visible_only = is_on(root.find("{*}chart/{*}plotVisOnly"), "val")
        for reference in (
            root.iter(*[f"{{*}}{kind}" for kind in _CACHES]) if root.find("{*}pivotSource") is None else ()
        ):
            areas = areas_of(reference.findtext("{*}f") or "", home)
            if not areas or sum(area.size for area in areas) > _MOST_POINTS:
                continue
            cache = reference.find(f"{{*}}{_CACHES[local_name(reference)]}")
            # A name may lead to other cells than before, though none of those has changed.
            is_direct = "$" in reference.findtext("{*}f")
            if is_edited or not is_direct or any(a.sheet in changed and a.sheet.has_changed(a.rect) for a in areas):
                key = id(areas), reference.tag, visible_only
                new = current.get(key) or current.setdefault(key, _current(areas, reference, visible_only))
                if cache is None or not _same(_stored(cache), new):
                    parts.edit(part)
                    store_cache(reference, new, areas[0].sheet.number_format(*areas[0].rect[:2]))
