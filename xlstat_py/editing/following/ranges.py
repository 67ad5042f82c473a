"""What belongs to cells of the sheet that moves: merges, links, comments, filters, panes, page breaks and pivots."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from ...model.document.trees import Element, local_name, whole_number
from ...model.sheet import Sheet
from ...syntax.address_text import parse_range, required_range
from ...syntax.addresses import Rect, cell_name
from ...syntax.moves import LIMITS, Move
from ...values.errors import InputError
from .plan import Plan
from .rules import ranges_in

_Mapping = Callable[[Move, Rect], Rect | None]
_RANGES: dict[str, tuple[str, _Mapping]] = {
    **dict.fromkeys(("hyperlink", "comment", "threadedComment"), ("ref", Move.rect)),
    **dict.fromkeys(("autoFilter", "sortState", "sortCondition", "nsvFilter"), ("ref", Move.data_rect)),
    **dict.fromkeys(("cellWatch", "inputCells", "cellSmartTags", "singleXmlCell"), ("r", Move.rect)),
    **dict.fromkeys(("ignoredError", "protectedRange"), ("sqref", Move.data_rect)),
    "sparkline": ("sqref", Move.rect),
    "webPublishItem": ("sourceRef", Move.data_rect),
}
"""For each element, where its ranges stand and how they follow."""
_HOLDERS = [f"{{*}}{name}" for name in _RANGES]
_PARTS = ("comments", "threadedComment", "tableSingleCells", "namedSheetView")


def _follow_filter_columns(plan: Plan, part: str, element: Element, move: Move) -> None:
    """A filter's columns count from its first."""
    rect = parse_range(element.get("ref", ""))
    if rect and (new := move.rect(rect)):
        for column in element.iterfind("*[@colId]"):
            if place := move.place(0, rect.left + whole_number(column, "colId", 0)):
                plan.set(part, column, "colId", str(place[1] - new.left))
            else:
                plan.remove(part, column)


def follow_ranges(plan: Plan, part: str, move: Move) -> None:
    """An element goes with the last of its cells."""
    for element in plan.parts.tree(part).iter(*_HOLDERS):
        attribute, mapping = _RANGES[local_name(element)]
        child = None if element.get(attribute) else element.find(f"{{*}}{attribute}")
        old = ranges_in(element.get(attribute, "") if child is None else child.text or "")
        new = [moved for rect in old if (moved := mapping(move, rect))]
        if move.axis:
            _follow_filter_columns(plan, part, element, move)
        if old and not new:
            plan.remove(part, element)
        elif new != old:
            holder = (element, attribute) if child is None else (child, "")
            plan.set(part, *holder, " ".join(map(str, new)))


def _follow_merges(plan: Plan, sheet: Sheet, move: Move) -> None:
    for element in sheet.outline.iterfind("{*}mergeCells/{*}mergeCell"):
        if (rect := parse_range(element.get("ref", ""))) and move.touches(rect):
            if move.tears(rect):
                raise InputError(f"it would split the merged cells {sheet.label(rect)}")
            if (new := move.rect(rect)) is None or new.size == 1 < rect.size:
                plan.remove(sheet.part, element)
            else:
                plan.set(sheet.part, element, "ref", str(new))


def _follow_breaks(plan: Plan, sheet: Sheet, move: Move) -> None:
    """A break belongs to the first row or column of its page."""
    for breaks in sheet.outline.iter("{*}colBreaks" if move.axis else "{*}rowBreaks"):
        taken = {0}
        for element in breaks:
            position = move.line(whole_number(element, "id", 0))
            if position in taken or position >= LIMITS[move.axis]:
                plan.remove(sheet.part, element)
            else:
                plan.set(sheet.part, element, "id", str(position))
            taken.add(position)


def _unfreeze(pane: Element, axis: int) -> None:
    """What was selected was so in panes that are gone."""
    view = pane.getparent()
    del pane.attrib["xSplit" if axis else "ySplit"]
    pane.set("activePane", "bottomLeft" if axis else "topRight")
    view[:] = [pane] if whole_number(pane, "ySplit" if axis else "xSplit", 0) else []


def _follow_panes(plan: Plan, sheet: Sheet, move: Move) -> None:
    attribute, axis = "xSplit" if move.axis else "ySplit", move.axis
    for pane in sheet.outline.iter("{*}pane"):
        count = whole_number(pane, attribute, 0)
        if count and pane.get("state", "").startswith("frozen"):
            first = parse_range(pane.getparent().get("topLeftCell", "A1")) or Rect.cell(0, 0)
            start, end = first[axis], first[axis] + count
            if move.at >= end:
                continue
            # Lines that are inserted before the first are in view, and frozen with the rest.
            new_start = start if move.at >= start else move.line(start)
            if (new_count := move.line(end) - new_start) > 0:
                plan.set(sheet.part, pane, attribute, str(new_count))
            else:
                plan.later(sheet.part, partial(_unfreeze, pane, axis))
            for view, stays in ((pane.getparent(), new_start == start), (pane, False)):
                if (cell := parse_range(view.get("topLeftCell", ""))) and not stays:
                    corner = [cell.top, cell.left]
                    corner[axis] = min(move.line(corner[axis]), LIMITS[axis] - 1)
                    plan.set(sheet.part, view, "topLeftCell", cell_name(*corner))


def pivot_locations(sheet: Sheet) -> Iterator[tuple[str, Element, Rect]]:
    """Each pivot table's part and `location`, and its range with the report filters above it."""
    for part in sheet.parts.related(sheet.part, "pivotTable"):
        for location in sheet.parts.tree(part).iterfind("{*}location"):
            if rect := parse_range(location.get("ref", "")):
                filters = whole_number(location, "rowPageCount", 0)
                yield part, location, rect._replace(top=max(0, rect.top - filters - bool(filters)))


def _follow_pivots(plan: Plan, sheet: Sheet, move: Move) -> None:
    for part, location, rect in pivot_locations(sheet):
        if move.splits(rect) or (new := move.rect(required_range(location.get("ref")))) is None:
            raise InputError(f"it would change a part of the pivot table in {sheet.label(rect)}")
        plan.set(part, location, "ref", str(new))


def follow_sheet_ranges(plan: Plan, sheet: Sheet, move: Move) -> None:
    for part in [sheet.part, *[part for kind in _PARTS for part in plan.parts.related(sheet.part, kind)]]:
        follow_ranges(plan, part, move)
    _follow_merges(plan, sheet, move)
    _follow_pivots(plan, sheet, move)
    if move.band is None and move.shifts:
        _follow_breaks(plan, sheet, move)
        _follow_panes(plan, sheet, move)
