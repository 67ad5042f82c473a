"""Totals and statistics that count too much or too little of their ranges."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...api.showing import shown
from ...model.grids import Area
from ...syntax import tree
from ...syntax.addresses import MAX_ROWS, Rect
from ...values.cells import Ints, is_number, is_text
from ...values.distinct import factorize, groups
from ...values.number_text import text_to_number
from ...values.phrases import counted, listed
from ..atlas import sizes_of
from ..survey import Survey, Suspect, area_of, first_cell

_STATISTICS = """AVEDEV AVERAGE CORREL COVAR COVARIANCE.P COVARIANCE.S DEVSQ GEOMEAN HARMEAN INTERCEPT IRR KURT MAX
MEDIAN MIN MODE MODE.SNGL NPV PEARSON PRODUCT RSQ SKEW SLOPE STDEV STDEV.P STDEV.S STDEVP STEYX SUBTOTAL SUM
SUMPRODUCT SUMSQ VAR VAR.P VAR.S VARP"""
_OF_ONE = (
    "LARGE PERCENTILE PERCENTILE.EXC PERCENTILE.INC QUARTILE QUARTILE.EXC QUARTILE.INC SMALL SUMIFS AVERAGEIFS TRIMMEAN"
)
SUMMARIZED = (
    dict.fromkeys(_STATISTICS.split(), slice(None))
    | dict.fromkeys(_OF_ONE.split(), slice(1))
    | dict.fromkeys(("SUMIF", "AVERAGEIF"), slice(2, 3))
)
"""The arguments whose numbers each function takes, and whose text it passes over."""


def summarized(survey: Survey, arguments: dict[str, slice]) -> Ints:
    """The entries of `reads` that are such arguments, and more than one cell."""
    reads, wanted = survey.reads, set()
    for at, call in survey.calls_of(set(arguments)):
        block = reads.examples[at]
        wanted |= {(block, survey.read_of(block, node)) for node in call.args[arguments[call.name.upper()]]}
    return np.array([each in wanted and not each[1].is_cell for each in reads.named], np.bool_)[reads.kind].nonzero()[0]


def _number_or_none(text: str) -> float | None:
    return text_to_number(text) if any(map(str.isdigit, text[:3] + text[-3:])) else None


def numbers_as_text(survey: Survey) -> Iterator[Suspect]:
    atlas, reads = survey.atlas, survey.reads
    entries = summarized(survey, SUMMARIZED)
    hulls = reads.hulls[:, entries]
    # The first cell of a whole column is its heading, which may well be a year.
    hulls[1] += hulls[3] - hulls[1] == MAX_ROWS
    cells = is_text(atlas.values).nonzero()[0]
    if len(cells):
        cells = cells[atlas.covered(hulls)[cells]]
        cells = cells[is_number(atlas.pool.map(_number_or_none, atlas.values[cells]))]
    if not len(cells):
        return
    left = np.ones(len(cells), np.bool_)
    examples = np.sort(factorize(list(hulls))[0])
    for at in examples[atlas.count_in(hulls[:, examples], cells) > 0].tolist():
        own = left & np.isin(cells, atlas.cells_in(hulls[:, at : at + 1])[1])
        if own.any():
            left &= ~own
            boxes, _ = atlas.rectangles(cells[own], np.zeros(own.sum(), np.int64))
            first, *others = map(atlas.area, boxes.T[:8])
            reader = atlas.area(reads.readers(entries[at : at + 1], boxes[:, :1])[:, 0])
            reader = Area(reader.sheet, Rect.cell(*reader.rect[:2]))
            more = f" Likewise {listed([a.rect for a in others], 6)}: {counted(int(own.sum()), 'cell')} in all."
            reason = f"{shown(first.at(0, 0))} is text, so {reader} passes over it.{more * bool(others)}"
            yield Suspect("number as text", first, reason)


def _is_sum(node: tree.Node | None, names: tuple[str, ...]) -> bool:
    """Whether a formula only adds up what it names."""
    if isinstance(node, tree.Call):
        return node.name.upper() in names and all(
            isinstance(a, tree.Reference | tree.Name | tree.Number) for a in node.args
        )
    if isinstance(node, tree.Chain):
        return set(node.operators) == {"+"} and all(
            type(o) is tree.Reference or _is_sum(o, names) for o in node.operands
        )
    if isinstance(node, tree.Unary):
        return node.operator == "+" and _is_sum(node.operand, names)
    return isinstance(node, tree.Parentheses) and _is_sum(node.inner, names)


def double_counts(survey: Survey) -> Iterator[Suspect]:
    """A SUM whose ranges hold both a subtotal and all that the subtotal adds up."""
    atlas, reads, evaluator = survey.atlas, survey.reads, survey.calculator.evaluator
    if "SUM" not in survey.calls:
        return
    adds, sums = (
        np.array([_is_sum(block.shape.tree, names) for block in reads.examples], np.bool_)[reads.programs]
        for names in (("SUM", "SUBTOTAL"), ("SUM",))
    )
    firsts = reads.read_by(slice(None), np.vstack((reads.homes[:3], reads.homes[1:3] + 1))[:, reads.block])
    # A subtotal that lies in a range with its parts is on their sheet.
    adds[reads.block[reads.sheet != reads.homes[0, reads.block]]] = False
    subtotals = np.sort(atlas.cells_in(reads.homes[:, adds])[1])
    subtotals = subtotals[is_number(atlas.values[subtotals]) & (atlas.values[subtotals] != 0)]
    entries = (sums[reads.block] & (sizes_of(firsts) > 1)).nonzero()[0]
    entries = entries[atlas.count_in(firsts[:, entries], subtotals) > 0]
    for own in groups(reads.block[entries]):
        block, cells = reads.blocks[reads.block[entries[own[0]]]], atlas.cells_in(firsts[:, entries[own]])[1]
        counted_areas = [Area(*each[1:]) for each in evaluator.inputs(block, first_cell(block))]
        cells = cells[subtotals[np.minimum(subtotals.searchsorted(cells), len(subtotals) - 1)] == cells]
        for address in [*cells[:3].tolist(), *cells[3:][-3:].tolist()]:
            sheet, row, col = atlas.cell(address)
            subtotal = survey.book.blocks[atlas.owners.item(address)]
            parts = [rect for _, _, rect in evaluator.inputs(subtotal, Rect.cell(row, col))]
            inside = [any(a.sheet is sheet and a.rect.holds(part) for a in counted_areas) for part in parts]
            if parts and all(inside) and subtotal is not block:
                reason = f"It adds both {Rect.cell(row, col)} and {listed(parts, 4)}, of which that is the subtotal."
                yield Suspect("double count", area_of(block), reason)
                break
