"""The tree of formulas and values behind a cell."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..engine.calculator import Calculator
from ..engine.precedents import input_areas
from ..engine.scheduling.problems import Cell, formula_cell
from ..model.blocks import Mode
from ..model.grids import Area
from ..syntax.addresses import Rect
from ..syntax.spelling import displayed
from ..values.cells import Scalar, bits, is_error
from ..values.phrases import counted, printable
from .locating import locate_cell
from .showing import folded
from .workspace import Workspace

_MOST_DEPENDENTS = 200


class Explanation(NamedTuple):
    """A cell, or a range folded into one line. Only the top one has `error_origin` and `dependents`."""

    ref: str
    formula: str | None
    value: Scalar
    """None for a range."""
    summary: str
    note: str
    inputs: list[Explanation]
    error_origin: str | None = None
    dependents: list[str] | None = None

    def _lines(self, first: str, rest: str) -> Iterator[str]:
        parts = [f"{first}{self.ref} = {self.summary}", printable(self.formula or ""), self.note and f"({self.note})"]
        yield "   ".join(filter(None, parts))
        for number, child in enumerate(self.inputs, 1):
            last = number == len(self.inputs)
            yield from child._lines(rest + ("`- " if last else "|- "), rest + ("   " if last else "|  "))

    def __str__(self) -> str:
        lines = list(self._lines("", ""))
        if self.error_origin:
            lines.append(f"\nThe error begins in {self.error_origin}.")
        if self.dependents is not None:
            lines += [
                "\nDepending on it:" if self.dependents else "\nNo formula names it.",
                *[f"  {d}" for d in self.dependents],
            ]
        return "\n".join(lines)


def _formula_in(calculator: Calculator, area: Area) -> Cell | None:
    block = (
        calculator.book.block_at(area.sheet, *area.rect[:2]) if area.size == 1 and area.sheet.position >= 0 else None
    )
    return None if block is None else formula_cell(block, *area.rect[:2])


def _tree(calculator: Calculator, area: Area, depth: int, seen: set[Cell]) -> Explanation:
    if area.sheet.position >= 0:
        calculator.calculate((area.sheet, area.rect))
    store, cell = area.sheet.store, _formula_in(calculator, area)
    value, summary = area.at(0, 0) if area.size == 1 else None, folded(area, store.values)
    if cell is None:
        formulas = int((store.window(store.owners, store.clip(area.rect)) != 0).sum())
        note = "in a linked workbook" if area.sheet.position < 0 else counted(formulas, "formula") if formulas else ""
        return Explanation(str(area), None, value, summary, note, [])
    problem, areas = calculator.problems.cells.get(cell), input_areas(calculator, cell)
    notes = [f"not calculated: {problem.reason}"] if problem else []
    notes += [f"part of the array in {cell[0].rect}"] * (cell[0].mode is not Mode.PLAIN and cell[0].rect.size > 1)
    if areas and (cell in seen or depth <= 0):
        notes.append("see above" if cell in seen else f"{counted(len(areas), 'input')} not shown")
        areas = []
    elif areas:
        seen.add(cell)
    inputs = [_tree(calculator, each, depth - 1, seen) for each in areas]
    return Explanation(str(area), displayed(cell[0].text(*cell[1:])), value, summary, "; ".join(notes), inputs)


def _error_origin(calculator: Calculator, area: Area) -> str | None:
    """Follow the same error back through the inputs, as far as it goes."""
    error = area.cells()
    if not is_error(error).all():
        return None
    seen = {str(area)}
    while cell := _formula_in(calculator, area):
        for source in input_areas(calculator, cell):
            if source.sheet.position >= 0:
                calculator.calculate((source.sheet, source.rect))
            rows, cols = (bits(source.used()) == bits(error).item()).nonzero()
            if len(rows) and str(found := source.part(rows.item(0), cols.item(0), 1, 1)) not in seen:
                area = found
                seen.add(str(area))
                break
        else:
            break
    return str(area)


def _dependents(calculator: Calculator, area: Area) -> list[str]:
    """Ranges of formulas, nearest first. A block that is reached twice is taken whole."""
    found: dict[int, Rect] = {}
    work = [(area.sheet, area.rect)]
    for sheet, rect in work:
        for block, cells in calculator.stale.dependents.of(sheet, rect):
            known = found.get(block.number)
            if (known is None or not known.holds(cells)) and len(found) < _MOST_DEPENDENTS and len(block.cells()[0]):
                found[block.number] = cells if known is None else block.rect
                work.append((block.sheet, found[block.number]))
    labels = [calculator.book.blocks[number].sheet.label(rect) for number, rect in found.items()]
    return labels + ["..."] * (len(found) >= _MOST_DEPENDENTS)


def explain(space: Workspace, ref: str, depth: int, dependents: bool) -> Explanation:
    with space.working(ref):
        calculator = space.calculator
        area = locate_cell(calculator, ref)
        top = _tree(calculator, area, depth, set())
        space.unreported.warn()
        return top._replace(
            error_origin=_error_origin(calculator, area),
            dependents=_dependents(calculator, area) if dependents else None,
        )
