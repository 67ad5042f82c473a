"""`Workbook.sweep`: the workbook as a function of many sets of inputs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ..editing.cells import check_editable
from ..engine.scenarios.axis import Input
from ..engine.scenarios.feeding import idle_inputs
from ..engine.scenarios.running import run_scenarios
from ..model.grids import MAX_ARRAY_CELLS
from ..values.cells import Cells, all_numbers
from ..values.errors import InputError
from .conversion import as_rows, to_cells
from .locating import locate_cell, output_of
from .pivot_scenarios import run_on_copies
from .uncalculated import warn
from .workspace import Workspace


def _inputs(space: Workspace, given: Mapping[str, Any]) -> list[Input]:
    inputs: dict[str, Input] = {}
    if not hasattr(given, "keys"):
        raise InputError('the inputs are a dict of cells and their values, as in {"Inputs!B2": [1, 2, 3]}')
    for ref in given:
        with space.working(ref):
            area, values = locate_cell(space.calculator, ref), to_cells(given[ref], space.environment)
            check_editable(space.calculator, area.sheet, area.rect)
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


def _as_values(space: Workspace, cells: Cells | list[Cells]) -> np.ndarray:
    unbox = space.environment.pool.unbox_all
    if isinstance(cells, list):
        return np.fromiter((as_rows(unbox(each), each.shape[1]) for each in cells), object, len(cells))
    cells = cells[:, 0, 0] if cells.shape[1:] == (1, 1) else cells
    return cells if all_numbers(cells) else np.array(unbox(cells), object).reshape(cells.shape)


def sweep(space: Workspace, given: Mapping[str, Any], refs: Iterable[str]) -> dict[str, np.ndarray]:
    inputs, outputs, sources = _inputs(space, given), {}, []
    with space.working():
        if not isinstance(refs, Iterable):
            raise InputError('the outputs are a list of cells or names, as in ["Results!B2", "Total"]')
        space.calculator.calculate()
        space.unreported.warn()
    for ref in [refs] if isinstance(refs, str) else refs:
        with space.working(ref):
            outputs[ref], source = output_of(space.calculator, ref)
            sources.append(source)
            area = outputs[ref].area
            if (area or outputs[ref].read(space.calculator)).size * len(inputs[0][1]) > 10 * MAX_ARRAY_CELLS:
                raise InputError(f"the results would be more than {10 * MAX_ARRAY_CELLS:,} values")
    with space.working():
        areas = [area for area, _ in inputs]
        if space.has_pivot_between(areas, sources):
            results, idle = run_on_copies(space, inputs, list(outputs)), []
        else:
            results = run_scenarios(space.calculator, inputs, list(outputs.values()))
            idle = idle_inputs(space.calculator, areas, sources)
    for ref, area in zip(given, areas, strict=True):
        if area in idle:
            warn(f"the input {ref} feeds none of the outputs, so it changes no result")
    return {ref: _as_values(space, cells) for ref, cells in zip(outputs, results, strict=True)}
