"""Scenarios whose inputs reach their outputs through a pivot table."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy

import numpy as np

from ..editing.cells import set_values
from ..engine.scenarios.axis import Input
from ..values.cells import Cells
from ..values.errors import Uncalculable
from .locating import output_of
from .workspace import Workspace


def run_on_copies(
    space: Workspace, inputs: Sequence[Input], refs: Sequence[str], renews: bool = True
) -> list[Cells | list[Cells]]:
    """As `run_scenarios`. A refresh changes more than cells, so each scenario gets a copy of the workbook."""
    pool, results = space.environment.pool, [list[Cells]() for _ in refs]
    known = {each.cell for each in copy(space.unreported).take_all() if not each.kept}
    for scenario in range(len(inputs[0][1])):
        with (trial := copy(space)).environment.active():
            trial.calculator.renews = renews
            for area, values in inputs:
                sheet = trial.model.sheets[area.sheet.position]
                set_values(trial.calculator, sheet, area.rect, values[None, [scenario]])
            for ref, found in zip(refs, results, strict=True):
                cells = output_of(trial.calculator, ref)[0].read(trial.calculator)
                found.append(pool.box_rows(trial.environment.pool.unbox_rows(cells)))
            if lost := [each for each in trial.unreported.take_all() if not (each.kept or each.cell in known)]:
                raise Uncalculable(f"{lost[0].cell} cannot be calculated: {lost[0].reason}")
    return [np.array(found) if len({cells.shape for cells in found}) == 1 else found for found in results]
