"""Formulas that cannot work, and the cells in which error values begin."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from ...engine.compiling.mentions import mentions
from ...engine.scheduling.graph import components
from ...engine.scheduling.problems import Cell, extent
from ...model.blocks import Block
from ...model.grids import Area
from ...syntax import tree
from ...syntax.function_names import FILE_PREFIXES
from ...syntax.parser import parse_stored
from ...values.cells import Ints, bits, is_blank, is_error, is_pending
from ...values.distinct import groups
from ...values.errors import DIV0, NA, NAME, NUM, REF, SPILL, VALUE
from ...values.phrases import counted, listed
from ..atlas import boxes_of
from ..survey import Survey, Suspect, area_of

_SOLVER = "solver_"
"""The Solver add-in reads its settings through formulas that it leaves at the far end of a sheet."""
_MEANINGS = {
    DIV0: "it divides by zero, or has no numbers to work on",
    NA: "a value is not available, as when a look-up finds nothing",
    VALUE: "a value is of the wrong kind, such as text in a sum",
    NUM: "a number is out of range, or no solution is found",
    REF: "it points outside its range, or at cells that are gone",
    SPILL: "other cells are in the way of its result",
}


def circular_references(survey: Survey) -> Iterator[Suspect]:
    """With iteration turned on, the engine finds none."""
    calculator, blocks = survey.calculator, survey.book.blocks
    members: dict[int, list[Cell]] = defaultdict(list)
    for cell, problem in calculator.problems.cells.items():
        if "circular" in problem.reason:
            members[cell[0].number].append(cell)

    def inputs(number: int) -> list[int]:
        named = calculator.evaluator.inputs(blocks[number], blocks[number].rect)
        return [other for _, *area in named for other in calculator.owners.within(*area) if other in members]  # type: ignore[arg-type]

    for cycle in components(members, inputs):
        cells = sorted((c for number in cycle for c in members[number]), key=lambda c: (c[0].sheet.position, *c[1:]))
        first, *others = [Area(cell[0].sheet, extent(cell)) for cell in cells]
        through = f", with {listed(others, 4)}" * bool(others)
        yield Suspect("circular reference", first, f"It depends on itself{through}, and iteration is off.", True)


def _dead_end(survey: Survey, block: Block, nodes: Iterable[tree.Node], seen: set[str]) -> tuple[str, str] | None:
    """The kind and the reason, if a formula or a name that it uses refers to what does not exist."""
    book = survey.book
    for node in nodes:
        if type(node) is tree.Constant and node.value is REF:
            return "broken reference", "refers to cells that have been deleted"
        if not isinstance(node, tree.Reference | tree.Name | tree.TableReference) or (node.prefix and node.prefix.book):
            continue
        sheet = book.sheet(node.prefix.sheet) if node.prefix and node.prefix.sheet else block.sheet
        if sheet is None:
            return "broken reference", f"refers to a sheet {node.prefix and node.prefix.sheet!r}, and there is none"
        if type(node) is tree.TableReference and node.table and not survey.read_of(block, node):
            return "broken reference", f"refers to a part of a table {node.table} that does not exist"
        if type(node) is tree.Name and not node.mark and (key := node.name.lower()) not in seen:
            seen.add(key)
            if defined := book.name(key, sheet):
                if found := _dead_end(survey, block, survey.nodes(parse_stored(defined.formula)), seen):
                    return found[0], f"uses the name {defined.name}, which {found[1]}"
            elif key not in book.tables and not survey.calculator.evaluator.programs.custom_function(key):
                return "undefined name", f"uses the name {node.name}, which is not defined"
    return None


def _by_sheet(survey: Survey, blocks: list[Block]) -> Iterator[tuple[Area, str]]:
    """The first of some blocks on each sheet, with a sentence on the others."""
    for at in groups(np.array([block.sheet.position for block in blocks])):
        first, *others = sorted((area_of(blocks[each]) for each in at.tolist()), key=lambda area: area.rect)
        yield first, f" Likewise {listed([area.rect for area in others], 6)}." * bool(others)


def broken_formulas(survey: Survey) -> Iterator[Suspect]:
    faulty: dict[tuple[str, str], list[Block]] = defaultdict(list)
    for at, block in enumerate(survey.reads.examples):
        nodes = survey.nodes(block.shape)
        if block.shape.text.startswith(_SOLVER):
            continue
        if found := _dead_end(survey, block, nodes, set()):
            faulty[found[0], f"It {found[1]}."] += survey.blocks_like(at)
        elif block.shape.lacks_prefix:
            calls = [node for node in nodes if type(node) is tree.Call and node.name.upper() in FILE_PREFIXES]
            bare = [call for call in calls if f"{call.mark}{call.name}".lower() not in block.shape.text.lower()]
            what = f"{bare[0].name} as {bare[0].mark}{bare[0].name}" if bare else "variables with _xlpm. before them"
            faulty["missing prefix", f"The file has to store {what}, or Excel shows #NAME?."] += survey.blocks_like(at)
        elif block.shape.problem:
            faulty["unreadable formula", f"T{block.shape.problem[1:]}."] += survey.blocks_like(at)
    for (kind, reason), blocks in faulty.items():
        for area, others in _by_sheet(survey, blocks):
            yield Suspect(kind, area, reason + others, kind != "unreadable formula")


def broken_names(survey: Survey) -> Iterator[Suspect]:
    """Those that no formula uses. The others are found in the formulas."""
    book = survey.book
    broken = {
        name.name.lower(): name.name for name in book.names.values() if "#REF!" in name.formula and not name.hidden
    }
    for block in survey.reads.examples if broken else ():
        if survey.calculator.evaluator.program(block).names:
            for used in mentions(book, block.shape, block.sheet):
                broken.pop(used, None)
    if names := list(broken.values()):
        others = f" Likewise {counted(len(names) - 1, 'other')}: {listed(names[1:], 6)}." * (len(names) > 1)
        yield Suspect("broken name", names[0], f"The name refers to deleted cells. No formula uses it.{others}")


def _reading_any(survey: Survey, cells: Ints, wanted: Ints) -> Ints:
    """For each formula cell, how many of the wanted cells it reads."""
    atlas, reads = survey.atlas, survey.reads
    sheets, rows, cols = atlas.places(cells)
    which, entries = reads.of_blocks(reads.index_of(atlas.owners[cells]))
    boxes = reads.read_by(entries, np.array([sheets, rows, cols, rows + 1, cols + 1])[:, which])
    return np.bincount(which, atlas.count_in(boxes, wanted), len(cells))


def error_origins(survey: Survey) -> Iterator[Suspect]:
    """Cells with an error that none of their inputs has. NA() and a typed error are meant, unless they spread."""
    atlas, reads = survey.atlas, survey.reads
    errors = is_error(atlas.values).nonzero()[0]
    if not len(errors):
        return
    explained = [Area(cell[0].sheet, extent(cell)) for cell in survey.calculator.problems.cells]
    is_open = ~atlas.covered(boxes_of(explained))
    stored = atlas.layer("stored")
    is_result = ~(is_error(stored) | is_pending(stored) | (stored == 0))
    meant = [at for at, _ in survey.calls_of({"NA"})]
    meant += [
        at for at, block in enumerate(reads.examples) if _dead_end(survey, block, survey.nodes(block.shape), set())
    ]
    for of_a_kind in groups(bits(atlas.values[errors])):
        cells = errors[of_a_kind]
        error, formulas = atlas.pool.unbox(atlas.values.item(cells[0])), cells[atlas.owners[cells] != 0]
        if not len(formulas):
            continue
        spreading = atlas.covered(reads.hulls[:, reads.of_blocks(reads.index_of(np.unique(atlas.owners[formulas])))[1]])
        typed = cells[(atlas.owners[cells] == 0) & spreading[cells]]
        starts = formulas[is_open[formulas] & (_reading_any(survey, formulas, cells) == 0)]
        programs = reads.programs[reads.index_of(atlas.owners[starts])]
        starts, programs = (each[~np.isin(programs, meant)] for each in (starts, programs))
        for group in groups(atlas.places(typed)[0]):
            yield _origin(survey, typed[group], f"{error} is typed or pasted here, and spreads to formulas.", False)
        for group in groups(programs):
            own = starts[group]
            # An empty form divides by zero until it is filled in, and a formula further on may expect the error.
            is_caught = reads.is_read[own].all() and not spreading[own].any()
            is_unfilled = error is DIV0 and _reading_any(survey, own, is_blank(atlas.values).nonzero()[0]).all()
            is_disputed = not survey.book.edited and is_result[own].all()
            sure = error in (DIV0, VALUE, REF, NAME, NUM, SPILL) and not (is_caught or is_unfilled or is_disputed)
            meaning = f": {_MEANINGS[error]}" if error in _MEANINGS else ""
            yield _origin(survey, own, f"{error} begins here{meaning}.", bool(sure))


def _origin(survey: Survey, cells: Ints, reason: str, sure: bool) -> Suspect:
    boxes, _ = survey.atlas.rectangles(cells, np.zeros(len(cells), np.int64))
    others = [survey.atlas.area(box).rect for box in boxes.T[1:8]]
    more = f" Likewise {listed(others, 6)}: {counted(len(cells), 'cell')} in all." * bool(others)
    return Suspect("error", survey.atlas.area(boxes[:, 0]), reason + more, sure)
