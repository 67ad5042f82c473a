"""xlstat sweep"""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import click
import numpy as np

from ..api.locating import names_a_formula
from ..api.workbook import Workbook, workspace_of
from ..files import naming
from ..model.grids import Area
from ..reports.sweep_results import ResultColumn, check_results_name, write_results
from ..tables import Reading, read_table
from ..tables.scenario_inputs import ScenarioInputs
from ..values.errors import InputError
from ..values.phrases import counted, printable
from .opening import Setup
from .options import json_option, scheduler_option, table_options, workbook_options
from .output import echo_json
from .parallel import run_tasks

_REFERENCE = re.compile(r"(?:'[^']*'|\[(?:[^\[\]]|\[[^\]]*\])*\]|[^,])+")
_SCENARIOS_PER_TASK = 1 << 16
_SMALLEST_SHARE = 8
Columns = dict[str, list[Any]]


def _open_and_sweep(setup: Setup, name: str, data: bytes, outputs: list[str], inputs: Columns) -> tuple[Columns, bool]:
    return _sweep(setup.open(name, data), outputs, inputs)


def _sweep(book: Workbook, outputs: list[str], inputs: Columns) -> tuple[Columns, bool]:
    """A column for each output cell, and whether all cells could be calculated."""
    columns = {}
    for ref, values in book.sweep(inputs, outputs).items():
        if values.ndim == 1 and list not in map(type, values):
            columns[ref] = values.tolist()
            continue
        # Where a result is smaller than in other scenarios, the cells that it lacks are blank.
        tables = [rows if isinstance(rows, list) else [[rows]] for rows in values.tolist()]
        area = _located(book, ref)
        for row, col in np.ndindex(max(map(len, tables), default=0), max((len(t[0]) for t in tables), default=0)):
            stays = area and not names_a_formula(workspace_of(book).model, ref)
            name = str(area.part(row, col, 1, 1)) if area and stays else f"{ref}[{row + 1},{col + 1}]"
            columns[name] = [rows[row][col] if row < len(rows) and col < len(rows[0]) else None for rows in tables]
    return columns, workspace_of(book).is_complete


def _located(book: Workbook, ref: str) -> Area | None:
    """A name may stand for a value that is in no cell."""
    with suppress(InputError), workspace_of(book).working(ref):
        return workspace_of(book).locate(ref)
    return None


def _on_cluster(
    work: Callable[[Columns], tuple[Columns, bool]], inputs: Columns, scheduler: str
) -> tuple[Columns, bool]:
    count = len(next(iter(inputs.values())))
    size = min(_SCENARIOS_PER_TASK, -(-count // _SMALLEST_SHARE))
    tasks = [{name: values[at : at + size] for name, values in inputs.items()} for at in range(0, count, size)]
    results: Columns = {}
    complete, done = True, 0
    for task, outcome in run_tasks(work, tasks, len(tasks), 1, scheduler):
        if isinstance(outcome, InputError):
            raise outcome
        length = len(next(iter(task.values())))
        for name in {**results, **outcome[0]}:
            results.setdefault(name, [None] * done).extend(outcome[0].get(name, [None] * length))
        done += length
        complete &= outcome[1]
    return results, complete


@click.command("sweep")
@click.argument("book")
@click.option(
    "--inputs", required=True, metavar="TABLE", help="A CSV or workbook: cells or names above, a scenario in each row."
)
@click.option("--outputs", required=True, metavar="REF,...", help="The cells, ranges or names to read.")
@click.option("-o", "--output", required=True, metavar="FILE", help="A .csv, .tsv or .xlsx file for the results.")
@table_options
@workbook_options
@scheduler_option
@json_option
def command(
    book: str, inputs: str, outputs: str, output: str, scheduler: str | None, as_json: bool, **options: Any
) -> None:
    """Calculate outputs for each scenario in a table of inputs.

    \b
    Example:
      xlstat sweep loan.xlsx --inputs rates.csv --outputs Payment,Total_interest -o results.csv
    """
    if Path(output).resolve() in (Path(book).resolve(), Path(inputs).resolve()):
        raise InputError(f"{output}: the results would overwrite an input")
    check_results_name(output)
    table = read_table(
        inputs, **{key: (options.get if key == "region" else options.pop)(key) for key in Reading._fields}
    )
    with naming(book):
        data = Path(book).read_bytes()
    setup, refs = Setup.of(**options), [ref.strip() for ref in _REFERENCE.findall(outputs)]
    if not refs:
        raise click.UsageError("--outputs needs a cell, a range or a name")
    model = setup.open(book, data)
    with naming(inputs):
        scenarios = ScenarioInputs(table, workspace_of(model))
    for note in table.notes:
        click.echo(printable(f"xlstat: {inputs}: {note}"), err=True)
    given = {name: scenarios.columns[name] for name in scenarios.cells}
    if scheduler:
        results, complete = _on_cluster(partial(_open_and_sweep, setup, book, data, refs), given, scheduler)
    else:
        results, complete = _sweep(model, refs, given)
    date1904 = workspace_of(model).environment.date1904
    copied = [
        ResultColumn.of(name, values, scenarios.cells.get(name), date1904) for name, values in scenarios.columns.items()
    ]
    found = [ResultColumn.of(name, values, _located(model, name), date1904) for name, values in results.items()]
    write_results(output, copied + found)
    count = len(copied[0].values)
    if as_json:
        echo_json(
            {"output": output, "scenarios": count, "inputs": list(given), "results": {c.name: c.values for c in found}}
        )
    else:
        click.echo(f"{output}: {counted(count, 'scenario')} of {', '.join(given)}")
    click.get_current_context().exit(int(not complete))
