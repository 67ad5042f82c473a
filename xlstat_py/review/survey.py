"""A calculated workbook, with the views of it that the audit's rules and the comparison share."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..api.workbook import Workbook, workspace_of
from ..engine.compiling.compiler import Compiler
from ..engine.compiling.reads import Read
from ..model.blocks import Block
from ..model.grids import Area
from ..syntax import tree
from ..syntax.addresses import Rect
from ..syntax.shape import Shape
from ..values.cells import Ints, Mask
from .atlas import Atlas
from .findings import Landmark
from .likeness import Likeness, formula_in
from .reads import Reads

_LONGEST_LABEL = 40


class Suspect(NamedTuple):
    """A finding before its reach is known. `place` is a defined name where there are no cells."""

    kind: str
    place: Area | str
    reason: str
    sure: bool = False
    habit: Hashable = None
    """Where several suspects of a kind have this in common, they are one decision of the author's."""


class Survey:
    """Use it while the workspace is `working`, and only as long as no cell changes."""

    def __init__(self, workbook: Workbook) -> None:
        self.workbook, self.space = workbook, workspace_of(workbook)
        self.book, self.calculator = self.space.model, self.space.calculator
        self.calculator.calculate()
        self.calculator.problems.drop_outdated()
        self.atlas = Atlas(self.book)
        self._nodes: dict[Shape, list[tree.Node]] = {}

    @cached_property
    def reads(self) -> Reads:
        return Reads(self.calculator, self.atlas)

    @cached_property
    def formulas(self) -> Ints:
        """For each cell, a number that copies of one formula share, or 0."""
        return Likeness().formulas(self.book).astype(np.int32)[self.atlas.owners]

    @cached_property
    def is_output(self) -> Mask:
        """Formulas that no other reads, and those that have a name of their own."""
        outputs = ~self.reads.is_read
        outputs[list(self.named_cells)] = True
        return outputs & (self.atlas.owners != 0)

    @cached_property
    def named_cells(self) -> dict[int, str]:
        programs, book, found = self.calculator.evaluator.programs, self.book, {}
        for (owner, _), name in book.names.items():
            if not name.hidden and "$" in name.formula and not set(name.formula) & set(":(#["):
                read = programs.name(name, book, owner or book.sheets[0]).reference
                if read and read.sheet.position >= 0:
                    found[int(self.atlas.addresses(read.sheet.position, *read.corner((), 0, 0)))] = name.name
        found.pop(0, None)
        return found

    def landmark(self, area: Area) -> Landmark:
        address = int(self.atlas.addresses(area.sheet.position, *area.rect[:2]))
        label = (area.size == 1 and self.named_cells.get(address)) or self.atlas.caption(area)
        return Landmark(str(area), label if len(label) <= _LONGEST_LABEL else f"{label[:_LONGEST_LABEL]}...")

    def nodes(self, shape: Shape) -> list[tree.Node]:
        if shape not in self._nodes:
            self._nodes[shape] = [] if shape.tree is None else list(tree.walk(shape.tree))
        return self._nodes[shape]

    @cached_property
    def calls(self) -> dict[str, list[tuple[int, tree.Call]]]:
        """For each function, its calls, with the index of the formula among the examples of `reads`."""
        found = defaultdict(list)
        for at, block in enumerate(self.reads.examples):
            for node in self.nodes(block.shape) if "(" in block.shape.text else ():
                if type(node) is tree.Call:
                    found[node.name.upper()].append((at, node))
        return dict(found)

    def calls_of(self, names: frozenset[str] | set[str]) -> Iterator[tuple[int, tree.Call]]:
        return (call for name, calls in self.calls.items() if name in names for call in calls)

    @cached_property
    def _by_program(self) -> tuple[Ints, Ints]:
        programs = self.reads.programs
        return programs.argsort(kind="stable"), np.append(0, np.bincount(programs).cumsum())

    def blocks_like(self, example: int) -> list[Block]:
        order, bounds = self._by_program
        return [self.reads.blocks[at] for at in order[bounds[example] : bounds[example + 1]].tolist()]

    def compiler(self, block: Block) -> Compiler:
        return Compiler(self.calculator.evaluator.programs, self.book, block.sheet, False)

    def read_of(self, block: Block, node: tree.Node) -> Read | None:
        """The range of this workbook that a reference, a name or a table's column stands for."""
        if type(node) is tree.TableReference and (table := self.book.tables.get((node.table or "").lower())):
            return Read.of_table(table, node)
        read = self.compiler(block).single_read(node) if type(node) in (tree.Reference, tree.Name) else None
        return read if read and read.sheet.position >= 0 else None

    def formula_at(self, area: Area) -> str | None:
        block = self.book.block_at(area.sheet, *area.rect[:2])
        return formula_in(block, *area.rect[:2]) if block else None


def first_cell(block: Block) -> Rect:
    return Rect.cell(block.rect.top, block.rect.left)


def area_of(block: Block) -> Area:
    return Area(block.sheet, block.rect)
