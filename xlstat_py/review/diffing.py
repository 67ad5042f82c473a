"""Compare two versions of a workbook: what a person changed, and what that did to the results."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from ..api.workbook import Workbook, workspace_of
from .auditing import opened
from .changes import DiffResult
from .comparing import layout
from .comparing.cells import Cellwise
from .comparing.effects import effects, moved_cells, share_draws
from .comparing.sheets import matched_sheets
from .survey import Survey


def diff_workbooks(old: Workbook, new: Workbook) -> DiffResult:
    """Both are calculated anew, on the old one's clock and seed, so they have to be copies that nobody else needs."""
    ours, theirs = workspace_of(old), workspace_of(new)
    theirs.environment.now, theirs.model.draws.key = ours.environment.now, ours.model.draws.key
    # CELL("filename") would differ for no reason of the author's.
    theirs.model.path = ours.model.path
    surveys = []
    for book, space in ((old, ours), (new, theirs)):
        with space.call():
            space.model.draws.origins, space.model.draws.renewals = {}, {}
            if not space.calculator.stale.everything:
                space.calculator.restart()
            surveys.append(Survey(book))
    with theirs.working():
        sheets = matched_sheets(ours.model, theirs.model)
        both = Cellwise(surveys[0], surveys[1], sheets)
        if share_draws(both):
            theirs.calculator.restart()
            both = Cellwise(surveys[0], Survey(new), sheets)
        edits = [*layout.sheets(both), *layout.moved_lines(both), *both.edits()]
        for others in (layout.names, layout.tables, layout.settings, layout.hidden_lines, layout.number_formats):
            edits += others(both)
        moved = moved_cells(both)
        outputs = effects(both, edits, moved)
        count = int(np.count_nonzero(moved & (both.origins >= 0) & (both.new.atlas.owners != 0)))
    lost = len(theirs.calculator.problems.cells)
    return DiffResult(old.name, new.name, [each.edit for each in edits], outputs, count, both.left_out, lost)


def diff(old: Any, new: Any, *, functions: Iterable[Callable[..., Any]] = (), **options: Any) -> DiffResult:
    """List the edits that turn one workbook into another, and the outputs that they move.

    `functions` are custom functions, as for `Workbook.function`. Other options are those of `load`.
    """
    functions, options = list(functions), {"seed": 0} | options
    return diff_workbooks(opened(old, functions, **options), opened(new, functions, **options))
