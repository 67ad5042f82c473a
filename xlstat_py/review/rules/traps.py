"""Formulas that calculate without complaint, and give another figure than their authors think."""

from __future__ import annotations

from collections.abc import Iterator

from ...model.blocks import Block, Mode
from ...model.grids import Area
from ...syntax import tree
from ...syntax.addresses import Rect
from ..atlas import boxes_of
from ..reach import Reach, Source
from ..survey import Survey, Suspect, area_of

_COVARIANCES = {"COVAR": "n", "COVARIANCE.P": "n", "COVARIANCE.S": "n - 1"}
_SPREADS = dict.fromkeys(("STDEV", "STDEV.S", "VAR", "VAR.S"), "n - 1") | dict.fromkeys(
    ("STDEVP", "STDEV.P", "VARP", "VAR.P"), "n"
)
_MOST_STEPS = 6


def _factors(
    survey: Survey, block: Block, place: tuple[int, int], node: tree.Node | None, steps: int
) -> Iterator[tuple[str, int]]:
    """The functions that a formula multiplies (1) and divides (-1) by, also through cells. All else is ""."""
    match node:
        case (
            tree.Parentheses(inner)
            | tree.Unary("+", inner)
            | tree.Call("SQRT", (inner,))
            | tree.Chain(("^",), (inner, _))
        ):
            yield from _factors(survey, block, place, inner, steps)
        case tree.Chain(operators, operands) if operators[0] in "*/":
            for operator, operand in zip(("*", *operators), operands, strict=True):
                for name, power in _factors(survey, block, place, operand, steps):
                    yield name, -power if operator == "/" else power
                    if not name:
                        return
        case tree.Call(name):
            yield name.upper(), 1
        case _:
            read = survey.read_of(block, node) if node is not None and steps else None
            there = read.corner(block.params, *place) if read and read.is_cell else None
            other = read and there and survey.book.block_at(read.sheet, *there)
            yield from _factors(survey, other, there, other.shape.tree, steps - 1) if other and there else [("", 1)]


def mixed_divisors(survey: Survey) -> Iterator[Suspect]:
    """A correlation or a slope whose covariance and deviations mix a sample's divisor with a population's."""
    if not (survey.calls.keys() & _COVARIANCES and survey.calls.keys() & _SPREADS):
        return
    for at, example in enumerate(survey.reads.examples):
        nodes = survey.nodes(example.shape) if "/" in example.shape.text else []
        chains = [node for node in nodes if type(node) is tree.Chain and node.operators[0] in "*/"]
        # An inner product may be corrected by the one around it.
        outermost = [c for c in chains if not any(c is n for o in chains if o is not c for n in tree.walk(o))]
        for block in survey.blocks_like(at) if outermost else ():
            for chain in outermost:
                factors = list(_factors(survey, block, block.rect[:2], chain, _MOST_STEPS))
                above, below = ([name for name, power in factors if power == side] for side in (1, -1))
                if len(above) == 1 and above[0] in _COVARIANCES and below and set(below) <= _SPREADS.keys():
                    divisor = _COVARIANCES[above[0]]
                    if odd := next((name for name in below if _SPREADS[name] != divisor), None):
                        reason = (
                            f"{above[0]} divides by {divisor} and {odd} by {_SPREADS[odd]}, so the ratio is too "
                            f"{'small' if divisor == 'n' else 'large'}. Use CORREL or SLOPE, or one divisor for both."
                        )
                        yield Suspect("mixed divisors", area_of(block), reason)


def data_table_axes(survey: Survey) -> Iterator[Suspect]:
    """Excel puts each value of an axis into the input cell, which then changes the axis that it is reading."""
    atlas, tables = survey.atlas, survey.book.blocks.values()
    asked = []
    for block in (block for block in tables if block.mode is Mode.DATA_TABLE):
        top, left, bottom, right = block.rect
        margins = [Rect(top - 1, left, top, right), Rect(top, left - 1, bottom, left)]
        axes = [Area(block.sheet, axis) for axis, place in zip(margins, block.params, strict=True) if place]
        cells = atlas.cells_in(boxes_of(axes))[1]
        if atlas.owners[cells].any():
            asked += [(block, Area(block.sheet, Rect.cell(*place)), cells) for place in block.params if place]
    sources = [Source(boxes_of([cell])) for _, cell, _ in asked]
    for (block, cell, axes_cells), reached in zip(
        asked, Reach(survey.reads).reached(sources) if asked else (), strict=True
    ):
        if found := set(axes_cells.tolist()).intersection(reached.tolist()):
            first = Rect.cell(*atlas.cell(min(found))[1:])
            reason = (
                f"{first}, on its axis, depends on its input cell {cell.rect}, so it tries other values than it shows."
            )
            yield Suspect("data table axis", area_of(block), reason)
