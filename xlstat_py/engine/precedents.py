"""The ranges that one formula cell reads, those that OFFSET and INDIRECT lead to included."""

from __future__ import annotations

from contextlib import suppress

from ..functions.declaring.frame import Frame
from ..model.blocks import Mode
from ..model.grids import Area
from ..syntax import tree
from ..values.errors import Uncalculable
from .calculator import Calculator
from .compiling.compiler import Compiler
from .recursion import TooDeep
from .scheduling.problems import Cell, extent


def _leads_elsewhere(calculator: Calculator, node: tree.Node) -> bool:
    if isinstance(node, tree.Call):
        function = calculator.evaluator.programs.function(node.name)
        return function is not None and (function.indirect or node.name.upper() == "ANCHORARRAY")
    return isinstance(node, tree.Name) or (isinstance(node, tree.Chain) and node.operators[0] == ":")


def indirect_areas(calculator: Calculator, cell: Cell) -> list[Area]:
    """The ranges that are known only once the formula runs."""
    block, row, col = cell
    evaluator, areas = calculator.evaluator, []
    if block.shape.tree is None or "indirect" not in evaluator.program(block).traits:
        return []
    compiler = Compiler(evaluator.programs, calculator.book, block.sheet, block.mode is not Mode.PLAIN)
    frame = Frame(evaluator, block, row, col, block.params)
    for node in tree.walk(block.shape.tree):
        if _leads_elsewhere(calculator, node):
            run = compiler.compile(node, compiler.array_formula, False)
            with suppress(Uncalculable, TooDeep):
                areas.append(calculator.answer(lambda: run(frame)))  # noqa: B023 - it is called at once
    return [area for area in areas if isinstance(area, Area)]


def input_areas(calculator: Calculator, cell: Cell) -> list[Area]:
    named = [Area(sheet, rect) for _, sheet, rect in calculator.evaluator.inputs(cell[0], extent(cell))]
    return list({(area.sheet, area.rect): area for area in named + indirect_areas(calculator, cell)}.values())
