"""Charts, pictures, controls and the boxes of comments stay with the cells under them."""

from __future__ import annotations

import re
from functools import partial
from xml.sax.saxutils import escape, unescape

from ...model.document.trees import Element, is_on, local_name
from ...model.sheet import Sheet
from ...syntax.addresses import Rect
from ...syntax.moves import LIMITS, Move
from .plan import Plan, parsed

# Excel's own VML is not always well-formed XML, so it is changed as text.
_SHAPE = re.compile(r"<(\w+:shape)\b[^>]*(?<!/)>.*?</\1>", re.DOTALL)
_FIELD = re.compile(r"(<\w+:(Anchor|Row|Column|Fmla(?:Link|Range|Pict|Group|Txbx))>)([^<]*)")


def _moved_ends(move: Move, first: tuple[int, int], last: tuple[int, int], sizes: bool) -> tuple[int, int]:
    """Along the move's axis, for an object between two cells. With `sizes` it stretches and shrinks with them."""
    axis, cells = move.axis, Rect(first[0], first[1], last[0] + 1, last[1] + 1)
    start, end = first[axis], last[axis]
    # Beside a block that grows, an object keeps its size, and where only the cells beneath move, its place.
    beside = move.block is not None and not (cells.left < move.block.right and move.block.left < cells.right)
    if not move.touches(cells) or (move.band and not move.band[0] <= cells.left < move.band[1]):
        return start, end
    new_start = start if beside and start < move.resumes else move.line(start)
    new_end = move.line(end) if sizes and not beside and move.line(end) > new_start else end + new_start - start
    return min(new_start, LIMITS[axis] - 1), min(new_end, LIMITS[axis] - 1)


def _follow_anchor(plan: Plan, part: str, anchor: Element, move: Move) -> None:
    corners = [each for each in anchor if local_name(each) in ("from", "to")]
    fields = [[corner.find("{*}row"), corner.find("{*}col")] for corner in corners]
    if not fields or not all(
        field is not None and (field.text or "").strip().isdecimal() for pair in fields for field in pair
    ):
        return
    if local_name(anchor) == "anchor":
        moves, sizes = is_on(anchor, "moveWithCells"), is_on(anchor, "sizeWithCells")
    else:
        moves, sizes = anchor.get("editAs") != "absolute", anchor.get("editAs", "twoCell") == "twoCell"
    places = [(int(row.text), int(col.text)) for row, col in fields]
    for pair, position in zip(fields, _moved_ends(move, places[0], places[-1], sizes), strict=False) if moves else ():
        plan.set(part, pair[move.axis], "", str(position))


def follow_anchors(plan: Plan, sheet: Sheet, move: Move) -> None:
    for part in [sheet.part, *plan.parts.related(sheet.part, "drawing")]:
        for anchor in plan.parts.tree(part).iter("{*}twoCellAnchor", "{*}oneCellAnchor", "{*}anchor"):
            _follow_anchor(plan, part, anchor, move)


def _moved_fields(shape: str, fields: dict[str, str], move: Move) -> dict[str, str] | None:
    """None for the box of a comment whose cell is deleted."""
    numbers = list(map(int, re.findall(r"-?\d+", fields.get("Anchor", ""))))
    indexes, new = (0, 4) if move.axis else (2, 6), {}
    if all(fields.get(name, "").strip().isdecimal() for name in ("Row", "Column")):
        old = int(fields["Row"]), int(fields["Column"])
        if (place := move.place(*old)) is None:
            return None
        new = {"Row": str(place[0]), "Column": str(place[1])} if place != old else {}
        ends = [max(0, numbers[at] + place[move.axis] - old[move.axis]) for at in indexes if len(numbers) == 8]
    elif len(numbers) == 8 and "MoveWithCells" not in shape:
        # In VML these two elements say what the object does not do.
        ends = list(_moved_ends(move, (numbers[2], numbers[0]), (numbers[6], numbers[4]), "SizeWithCells" not in shape))
    else:
        ends = []
    if ends and ends != [numbers[at] for at in indexes]:
        numbers[indexes[0]], numbers[indexes[1]] = ends
        new["Anchor"] = ", ".join(map(str, numbers))
    return new


def _followed_shape(plan: Plan, sheet: Sheet, shape: re.Match[str]) -> str:
    fields, move = {name: text for _, name, text in _FIELD.findall(shape[0])}, plan.change.move
    new = _moved_fields(shape[0], fields, move) if move and sheet.name.lower() == plan.change.sheet else {}
    if new is None:
        return ""
    for name, text in fields.items():
        is_formula = name.startswith("Fmla") and parsed(formula := unescape(text.strip())).tree is not None
        if is_formula and (followed := plan.rewritten(formula, sheet, "")) != formula:
            new[name] = escape(followed)
    return _FIELD.sub(lambda field: field[1] + new.get(field[2], field[3]), shape[0])


def follow_vml(plan: Plan, sheet: Sheet) -> None:
    for part in plan.parts.related(sheet.part, "vmlDrawing"):
        old = plan.parts.read(part).decode(errors="surrogateescape")
        if sheet.name.lower() == plan.change.sheet or ":Fmla" in old:
            new = _SHAPE.sub(partial(_followed_shape, plan, sheet), old)
            if new != old:
                plan.later("", partial(plan.parts.put, part, new.encode(errors="surrogateescape")))
