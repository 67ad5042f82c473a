"""A look-up that takes its data to be sorted, where they are not."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from ...api.showing import shown
from ...model.blocks import Block
from ...model.grids import Area
from ...syntax import tree
from ...syntax.addresses import Rect
from ...values.cells import is_number, is_text
from ...values.comparison import sort_key
from ..survey import Survey, Suspect, area_of, first_cell

_MODE_AT = {"VLOOKUP": 3, "HLOOKUP": 3, "MATCH": 2, "LOOKUP": 3}


def _order(block: Block, call: tree.Call) -> int:
    """1 if the call needs ascending data, -1 for descending, and 0 if it is exact or we cannot tell."""
    name = call.name.upper()
    match call.args[_MODE_AT[name] :]:
        case () | (tree.Constant(True),) | (tree.Call("TRUE"),):
            return 1
        case (tree.Number(param),):
            return int(block.params[param] != 0)
        case (tree.Unary("-", tree.Number(param)),) if name == "MATCH":
            return -int(block.params[param] != 0)
    return 0


def _disorder(keys: Area, order: int, of_text: bool) -> str:
    """Says where the keys of one kind are first out of order, if they are. A heading may stand anywhere in it."""
    cells = keys.used().ravel()
    at = (is_text(cells) if of_text else is_number(cells)).nonzero()[0]
    if of_text:
        at = at[at > 0]
        ranks = map(sort_key, keys.sheet.pool.unbox_all(cells[at]))
        wrong = [step for step, pair in enumerate(pairwise(ranks)) if pair[::order][0] > pair[::order][1]]
    else:
        wrong = ((cells[at[1:]] - cells[at[:-1]]) * order < 0).nonzero()[0][:1].tolist()
    if not wrong:
        return ""
    width = keys.shape[1]
    before, after = (keys.part(place // width, place % width, 1, 1) for place in at[wrong[0] :][:2].tolist())
    return f"{shown(after.at(0, 0))} in {after.rect} comes after {shown(before.at(0, 0))}"


def unsorted_lookups(survey: Survey) -> Iterator[Suspect]:
    known: dict[object, str] = {}
    for example, call in survey.calls_of(set(_MODE_AT)):
        name, like = call.name.upper(), survey.reads.examples[example]
        # A search for a huge constant is the usual way to find the last entry, in any order.
        if len(call.args) < 2 or (type(call.args[0]) is tree.Call and call.args[0].name.upper() == "REPT"):
            continue
        if call.args[_MODE_AT[name] :] == (tree.Constant(False),) and type(call.args[-1]) is tree.Constant:
            continue
        table, key = survey.read_of(like, call.args[1]), survey.read_of(like, call.args[0])
        for block in survey.blocks_like(example) if table else ():
            if not (table and (order := _order(block, call))):
                continue
            top, left, bottom, right = rect = table.hull(block.params, first_cell(block))
            across = name == "HLOOKUP" or (name != "VLOOKUP" and rect.shape[1] > rect.shape[0])
            keys = Area(table.sheet, Rect(top, left, top + 1, right) if across else Rect(top, left, bottom, left + 1))
            match call.args[0]:
                case tree.Number(param):
                    sought = block.params[param]
                case tree.Constant(value):
                    sought = value
                case _:
                    sought = key.sheet.value(*key.corner(block.params, *block.rect[:2])) if key else None
            if (isinstance(sought, float) and sought >= 1e15) or str(sought).lower().startswith("zzz"):
                continue
            of_text = isinstance(sought, str) if sought is not None else not is_number(keys.used()).any()
            if (memo := (keys.sheet, keys.rect, order, of_text)) in known:
                continue
            if where := known.setdefault(memo, _disorder(keys, order, of_text)):
                mend = {"MATCH": " For an exact match, end it with 0.", "LOOKUP": ""}.get(name)
                mend = " For an exact match, end it with FALSE." if mend is None else mend
                reason = f"{name} takes {keys} to be sorted, but {where}, so it may return the wrong entry.{mend}"
                yield Suspect("unsorted look-up", area_of(block), reason)
