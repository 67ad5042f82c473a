"""`Workbook.sweep`: the workbook as a function of many sets of inputs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from .conversion import to_cells
from .engine.edits import check_editable
from .engine.scenario_axis import Input
from .engine.scenarios import run_scenarios
from .locating import locate_cell, trimmed
from .model.grids import MAX_ARRAY_CELLS
from .values.cells import all_numbers
from .values.errors import InputError

if TYPE_CHECKING:
    from .workbook import Workbook


def _inputs(book: Workbook, given: Mapping[str, Any]) -> list[Input]:
    inputs: dict[str, Input] = {}
    for ref in given:
        with book.working(ref):
            area, values = locate_cell(book.calculator, ref), to_cells(given[ref], book.environment)
            check_editable(book.calculator, area.sheet, area.rect)
            if values.ndim > 1:
                raise InputError("it needs one value for each scenario")
            if str(area) in inputs:
                raise InputError(f"{area} is given twice")
            inputs[str(area)] = area, values
    lengths = {len(values) for _, values in inputs.values() if values.ndim}
    if len(lengths) != 1:
        found = f", not {' and '.join(map(str, sorted(lengths)))}" if lengths else ""
        raise InputError(f"the inputs need sequences of one length{found}")
    return [(area, np.broadcast_to(values, tuple(lengths))) for area, values in inputs.values()]


def sweep(book: Workbook, given: Mapping[str, Any], refs: Iterable[str]) -> dict[str, np.ndarray]:
    inputs, outputs = _inputs(book, given), {}
    with book.working():
        book.calculator.calculate()
        book.warn_of_uncalculated()
    for ref in [refs] if isinstance(refs, str) else refs:
        with book.working(ref):
            area = book.locate(ref)
            outputs[ref] = trimmed(area)
            if outputs[ref].size * len(inputs[0][1]) > 10 * MAX_ARRAY_CELLS:
                raise InputError(f"the results would be more than {10 * MAX_ARRAY_CELLS:,} values")
    with book.working():
        results = run_scenarios(book.calculator, inputs, list(outputs.values()))
    found = {}
    for ref, cells in zip(outputs, results, strict=True):
        cells = cells[:, 0, 0] if outputs[ref].size == 1 else cells
        values = cells if all_numbers(cells) else np.array(book.environment.pool.unbox_all(cells), object)
        found[ref] = values.reshape(cells.shape)
    return found
