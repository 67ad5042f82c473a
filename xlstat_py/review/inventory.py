"""What a workbook is made of, and where its calculation starts and ends."""

from __future__ import annotations

from urllib.parse import unquote

import numpy as np

from ..api.overview import formula_count, visible_names
from ..engine.scheduling.problems import extent
from ..model.book import Book
from ..syntax import tree
from ..syntax.function_names import BUILT_IN
from ..values.cells import is_number
from .atlas import sizes_of
from .findings import Inventory, Landmark, SheetFacts
from .survey import Survey, area_of

_LANDMARKS = 6


def _links(book: Book) -> list[str]:
    from ..model.document.parts import relationships_part

    parts = [part for part in map(relationships_part, book.link_parts().values()) if part in book.parts]
    return [unquote(link.get("Target", "")) for part in parts for link in book.parts.tree(part).findall("{*}*")[:1]]


def _add_ins(survey: Survey) -> list[str]:
    names = set()
    for block in {cell[0] for cell in survey.calculator.problems.cells}:
        for node in survey.nodes(block.shape):
            if type(node) is tree.Invocation and type(node.callee) is tree.Name:
                node = tree.Call(node.callee.name, (), node.callee.mark)
            if type(node) is tree.Call and node.name.upper() not in BUILT_IN and node.mark != "_xlpm.":
                names |= set() if survey.book.name(node.name, block.sheet) else {node.name}
    return sorted(names)


def _inputs(survey: Survey) -> list[Landmark]:
    """Single typed numbers: named ones first, then by how many formulas read them. Failing those, ranges of data."""
    reads, atlas = survey.reads, survey.atlas
    corners = atlas.addresses(*(reads.hulls[[0, 1, 2]]))
    sizes, readers = sizes_of(reads.hulls), sizes_of(reads.homes)[reads.block]
    typed = ((atlas.owners[corners] == 0) & is_number(atlas.values[corners])).nonzero()[0]
    cells, ranges = typed[sizes[typed] == 1], typed[sizes[typed] > 1]
    _, firsts, codes = np.unique(corners[cells], return_index=True, return_inverse=True)
    weights = (
        np.bincount(codes, readers[cells]) + np.isin(corners[cells[firsts]], list(survey.named_cells)) * atlas.size
    )
    chosen = cells[firsts[(-weights).argsort(kind="stable")[:_LANDMARKS]]].tolist()
    ranges = ranges[(-sizes[ranges]).argsort(kind="stable")]
    chosen += ranges[np.sort(np.unique(corners[ranges], return_index=True)[1])][: _LANDMARKS - len(chosen)].tolist()
    return [survey.landmark(atlas.area(reads.hulls[:, at])) for at in chosen]


def _outputs(survey: Survey) -> list[Landmark]:
    reads, atlas = survey.reads, survey.atlas
    firsts = atlas.addresses(*reads.homes[:3])
    lasts = atlas.addresses(reads.homes[0], *reads.homes[3:] - 1)
    final = (survey.is_output[firsts] & survey.is_output[lasts]).nonzero()[0]
    # A result is what draws on other formulas, and the fewer its cells the more it sums up.
    drawn = atlas.owners[atlas.addresses(reads.hulls[0], *reads.hulls[3:] - 1)] != 0
    weights = np.bincount(reads.block, np.minimum(sizes_of(reads.hulls), atlas.size) * (0.01 + drawn), len(firsts))
    ranks = weights / sizes_of(reads.homes) + np.isin(firsts, list(survey.named_cells)) * 100.0 * atlas.size
    chosen = final[(-ranks[final]).argsort(kind="stable")[:_LANDMARKS]]
    return [survey.landmark(area_of(reads.blocks[at])) for at in chosen.tolist()]


def inventory(survey: Survey) -> Inventory:
    book = survey.book
    return Inventory(
        [
            SheetFacts(
                sheet.name, str(sheet.used_rect() or "") or None, formula_count(sheet), not book.is_visible(sheet)
            )
            for sheet in book.sheets
        ],
        list(visible_names(book)),
        [table.name for table in book.tables.values()],
        _links(book),
        _add_ins(survey),
        _inputs(survey),
        _outputs(survey),
        sum(extent(cell).size for cell in survey.calculator.problems.cells),
    )
