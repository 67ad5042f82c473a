"""Give a workbook the fresh values of those that it links to."""

from __future__ import annotations

import os
import warnings
from collections.abc import Sequence

from ..editing.links import take_supplies
from ..editing.links_matching import Candidates, file_name, link_targets
from ..engine.scheduling.graph import components
from ..model.links import SuppliedSheet, Supply
from ..model.scope import DefinedName
from ..model.sheet import Sheet
from ..syntax.address_text import required_range
from ..syntax.addresses import MAX_ROWS, column_letters
from ..values.cells import is_blank
from ..values.coercion import to_text
from ..values.errors import ExcelError, InputError
from ..values.meter import Meter
from .cells import evaluate
from .locating import first_sheet, sheet_named
from .uncalculated import UncalculatedWarning
from .workspace import Workspace


def _constant(value: object) -> str:
    if isinstance(value, list):
        return "{" + ";".join(",".join(map(_constant, row)) for row in value) + "}"
    if isinstance(value, bool):
        return to_text(value)
    return '"' + value.replace('"', '""') + '"' if isinstance(value, str) else str(value or 0)


def _meaning(space: Workspace, name: DefinedName, home: Sheet) -> str:
    """The range that a name stands for now, or else its value."""
    areas = space.calculator.areas_of(name.formula, home)
    if len(areas) == 1:
        (top, left, bottom, right), sheet = areas[0].rect, areas[0].sheet.name.replace("'", "''")
        corners = [(left, top + 1), (right - 1, bottom)][: 1 + (areas[0].size > 1)]
        cells = [f"${column_letters(col)}" + f"${row}" * (bottom - top < MAX_ROWS) for col, row in corners]
        return f"'{sheet}'!{':'.join(cells)}"
    try:
        return _constant(evaluate(space, name.formula, home))
    except InputError:
        return str(ExcelError.REF)


def supply_of(space: Workspace) -> Supply:
    """All that a link may ask of the workbook, calculated."""
    with space.call(), warnings.catch_warnings(action="ignore", category=UncalculatedWarning):
        model, sheets, problems = space.model, {}, []
        space.calculator.calculate()
        for cell in space.unreported.take_all():
            name, _, cells = cell.cell.rpartition("!")
            labelled = cell._replace(cell=f"[{os.path.basename(space.name)}]{cell.cell}")
            home = sheet_named(model, name)
            problems += [(home.name, required_range(cells), labelled)] if home else []
        for sheet in model.sheets:
            filled = (~is_blank(sheet.store.values)).nonzero()[0]
            sheets[sheet.name] = SuppliedSheet(*sheet.store.positions(filled), sheet.store.values[filled])
        names = [
            (owner.name if owner else None, name._replace(formula=_meaning(space, name, owner or first_sheet(model))))
            for (owner, _), name in model.names.items()
        ]
        pool = space.environment.pool.fork(Meter())
        tables = [(table.sheet.name, table._replace(sheet=Sheet("", pool))) for table in model.tables.values()]
        return Supply(pool, sheets, names, tables, problems)


def supply(space: Workspace, supplies: dict[str, Supply]) -> None:
    with space.call():
        if supplies:
            take_supplies(space.calculator, supplies)


def cycle_message(names: Sequence[str]) -> str:
    return f"the links of {', '.join(names[:-1])} and {names[-1]} form a cycle, so none of them can be calculated first"


def link(space: Workspace, others: Sequence[Workspace]) -> None:
    """The others may link to each other too, and are changed if they do."""
    spaces, matches = [space, *others], []
    if not all(other.name for other in others):
        raise InputError("a linked workbook is found by its file's name; give its path, or load(data, name=...)")
    candidates = Candidates([each.name for each in spaces], range(1, len(spaces)))
    for at, each in enumerate(spaces):
        with each.working():
            matches.append(candidates.match(at, link_targets(each.model.parts, each.model.part)))
    order, supplies = list(components([0], lambda at: matches[at].values())), dict[int, Supply]()
    with space.working():
        if cycle := next((group for group in order if len(group) > 1), None):
            raise InputError(cycle_message([spaces[at].name for at in cycle]))
        if unused := next((each for at, each in enumerate(spaces) if [at] not in order), None):
            known = sorted({file_name(each[0]) for each in link_targets(space.model.parts, space.model.part).values()})
            raise InputError(f"it has no link to {unused.name}" + f", only to {', '.join(known)}" * bool(known))
    for (at,) in order:
        supply(spaces[at], {number: supplies[other] for number, other in matches[at].items()})
        if at:
            supplies[at] = supply_of(spaces[at])
