"""Conditional formats and validations: ranges, with formulas that are copied over them from their top left cell."""

from __future__ import annotations

from copy import deepcopy
from functools import partial, reduce
from uuid import uuid4

from lxml import etree

from ...model.document.trees import Element, local_name
from ...model.document.units import decode_units, encode_units
from ...model.sheet import Sheet
from ...syntax.address_text import parse_range
from ...syntax.addresses import Rect
from ...syntax.moves import LIMITS, Move, with_span
from ...syntax.rewriting import Formula, Piece, Rewriter, follows
from .plan import Plan, parsed, recount, remove_element

_Groups = dict[tuple[Formula, ...], list[Rect]]
"""The ranges that each version of a rule's formulas is for."""
_FORMULAS = ("{*}formula", "{*}formula1", "{*}formula2", "{*}f", "{*}cfvo")
_NAMES_A_SHEET = etree.XPath("contains(., '!') or .//@val[contains(., '!')]")


def ranges_in(text: str) -> list[Rect]:
    return list(filter(None, map(parse_range, text.split())))


def _formula_places(rule: Element) -> list[tuple[Element, str]]:
    """Each is an element's text, or an attribute."""
    places = [(each, "val" if local_name(each) == "cfvo" else "") for each in rule.iter(*_FORMULAS) if not len(each)]
    return [(each, attribute) for each, attribute in places if (each.get(attribute) if attribute else each.text)]


def _read(rule: Element) -> tuple[list[Rect], list[Formula]]:
    rects = ranges_in(rule.get("sqref") or rule.findtext("{*}sqref") or "")
    corner = reduce(Rect.hull, rects)[:2] if rects else (0, 0)
    shapes = [parsed(decode_units(each.get(name) if name else each.text)) for each, name in _formula_places(rule)]
    return rects, [(shape, shape.params_at(*corner)) for shape in shapes]


def _write(rule: Element, formulas: tuple[Formula, ...], rects: list[Rect]) -> None:
    corner = reduce(Rect.hull, rects)[:2]
    for (element, attribute), (shape, params) in zip(_formula_places(rule), formulas, strict=True):
        text = encode_units(shape.render(params, *corner))
        element.set(attribute, text) if attribute else setattr(element, "text", text)
    text = " ".join(map(str, rects))
    rule.set("sqref", text) if rule.get("sqref") else setattr(rule.find("{*}sqref"), "text", text)


def _joined(rects: list[Rect], axis: int) -> list[Rect]:
    """Those that follow one another as one, in the place of whichever was listed first."""
    found: list[Rect] = []
    for rect in rects:
        at = len(found)
        while others := [each for each in found if follows(each, rect, axis) or follows(rect, each, axis)]:
            at, rect = min(at, found.index(others[0])), rect.hull(others[0])
            found.remove(others[0])
        found.insert(at, rect)
    return found


def _pieces(rewriter: Rewriter, move: Move | None, rect: Rect, formulas: list[Formula]) -> list[Piece]:
    """A rule that runs to the end of the sheet does so in one piece, whatever its last lines refer to."""
    axis = move.axis if move else 0
    start, limit = rect[axis], LIMITS[axis]
    if not move or rect[axis + 2] < limit or max(start, move.zone[axis + 2]) > limit // 4:
        return list(rewriter.pieces(formulas, rect))
    return [
        piece._replace(old=with_span(piece.old, axis, piece.old[axis], limit))
        if piece.old[axis + 2] == limit // 2
        else piece
        for piece in rewriter.pieces(formulas, with_span(rect, axis, start, limit // 2))
    ]


def _regrouped(rewriter: Rewriter, move: Move | None, rects: list[Rect], formulas: list[Formula]) -> _Groups:
    """`move` is that of the rule's own sheet. New cells get the rule of the cells before them."""
    groups: _Groups = {}
    for rect in rects:
        own: _Groups = {}
        for piece in _pieces(rewriter, move, rect, formulas):
            grows = move and (move.carries(piece.old) or move.covers_block(rect))
            own.setdefault(piece.formulas, []).append((move and move.rect(piece.old, bool(grows))) or piece.new)
        for key, parts in own.items():
            joined = _joined(parts, move.axis if move else 0)
            whole = move and move.carries(rect) and len(own) == 1 and move.format_rect(rect)
            groups.setdefault(key, []).extend([whole] if whole else joined)
    return groups


def _essence(rule: Element) -> list[object]:
    """All but its ranges, its formulas and its identity."""
    formulas = {element for element, _ in _formula_places(rule)}
    return [
        (each.tag, [item for item in each.items() if not item[0].endswith(("sqref", "id")) and each not in formulas])
        for each in rule.iter()
    ]


def _relative(formulas: list[Formula]) -> list[str]:
    return [shape.render(params, 0, 0) for shape, params in formulas]


def _replace(rule: Element, groups: _Groups, rejoins: int | None) -> None:
    """As in Excel, a rule is split where its formulas now differ. A deletion along the axis `rejoins` may undo that."""
    if not groups:
        return remove_element(rule)
    parent, versions = rule.getparent(), [rule, *[deepcopy(rule) for _ in range(len(groups) - 1)]]
    for version, (formulas, rects) in zip(versions, groups.items(), strict=True):
        _write(version, formulas, rects)
    for version in reversed(versions[1:]):
        rule.addnext(version)
        for element in version.iter():
            for key in [key for key, value in element.items() if key.endswith("id") and value.startswith("{")]:
                element.set(key, f"{{{uuid4()}}}".upper())
    first = rule.getprevious()
    if rejoins is not None and first is not None and _essence(first) == _essence(rule):
        (rects, own), (more, others) = _read(first), _read(rule)
        if _relative(own) == _relative(others):
            _write(first, tuple(own), _joined(rects + more, rejoins))
            parent.remove(rule)
    recount(parent)


def follow_rules(plan: Plan, sheet: Sheet) -> None:
    rewriter, move = plan.rewriter(sheet), plan.change.move
    own_move = move if sheet.name.lower() == plan.change.sheet else None
    rules = sheet.outline.iter("{*}conditionalFormatting", "{*}dataValidation")
    for rule in rules if own_move or plan.change.renaming else filter(_NAMES_A_SHEET, rules):
        rects, formulas = _read(rule)
        for shape, _ in formulas:
            plan.require_readable(shape, sheet, f"the rule for {sheet.name}!{rects[0] if rects else ''}")
        if rects and (own_move or any(rewriter.concerns(shape) for shape, _ in formulas)):
            groups = _regrouped(rewriter, own_move, rects, formulas)
            if groups != {tuple(formulas): rects}:
                rejoins = move.axis if move and move.by < 0 and tuple(formulas) not in groups else None
                plan.later(sheet.part, partial(_replace, rule, groups, rejoins))
