"""xlstat recalc"""

from __future__ import annotations

from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..files import naming, replacing
from ..values.errors import InputError
from .linked_runs import Plan
from .many import Found, find_workbooks, names_one_file
from .opening import Setup
from .options import jobs_option, json_option, new_rows_options, scheduler_option, workbook_options
from .output import echo_json, echo_table

if TYPE_CHECKING:
    from ..api.uncalculated import Uncalculated
    from ..model.links import Supply

_NAMED_CELLS = 10


def _recalculate(
    setup: Setup, suffix: str | None, supplies: dict[str, Supply], is_needed: bool, name: str, data: bytes
) -> tuple[tuple[bytes, int, list[Uncalculated]], Supply | None]:
    """Without a suffix, the workbook only supplies others and is not saved."""
    from ..api.workbook import workspace_of

    space = workspace_of(book := setup.open(name, data))
    if supplies or is_needed:
        from ..api.linking import supply, supply_of

        supply(space, supplies)
    uncalculated = book.calculate()
    saved = b"" if suffix is None else space.to_bytes(suffix)
    return (saved, book.formula_count, uncalculated), supply_of(space) if is_needed else None


def _plan(books: list[Found], links: tuple[str, ...]) -> Plan:
    """The linked workbooks that are not in the run come after those that are."""
    places = {book.path.resolve(): at for at, book in enumerate(books)} if links else {}
    everything, named = list(books), {}
    for path in map(Path, links):
        with naming(path):
            path.stat()
        named[at := places.setdefault(path.resolve(), len(everything))] = path
        everything += [Found(path, Path(path.name))] * (at == len(everything))
    plan = Plan(everything, named)
    if unused := [path for at, path in named.items() if not plan.is_used(at)]:
        raise InputError(f"{unused[0]}: no workbook of this run links to a file of this name")
    return plan


def _targets(books: list[Found], output: str | None, folder: Path | None) -> list[Path]:
    if output and len(books) > 1:
        raise click.UsageError("-o takes one workbook; use --out-dir or --in-place for more")
    targets = [Path(output) if output else folder / book.relative if folder else book.path for book in books]
    taken: dict[str, Path] = {str(book.path.resolve()).lower(): book.path for book in books} if folder else {}
    for book, target in zip(books, targets, strict=True):
        other = taken.setdefault(str(target.resolve()).lower(), book.path)
        if other != book.path:
            raise InputError(f"{target}: the result of {book.path} would overwrite {other} or its result")
    return targets


def _name_uncalculated(name: str, cells: list[Uncalculated]) -> None:
    from ..values.phrases import printable

    by_cause = defaultdict(list)
    for cell in cells:
        by_cause[cell.reason, cell.kept].append(cell.cell)
    for (reason, kept), refs in by_cause.items():
        listed = ", ".join(refs[:_NAMED_CELLS]) + f" and {len(refs) - _NAMED_CELLS:,} more" * (len(refs) > _NAMED_CELLS)
        outcome = "stored result kept, as the inputs are unchanged" if kept else "set to an error"
        click.echo(printable(f"xlstat: {name}: {listed}: not calculated, because {reason}; {outcome}"), err=True)


@click.command("recalc")
@click.argument("paths", nargs=-1, required=True, metavar="BOOK|FOLDER...")
@click.option("-o", "--output", metavar="FILE", help="Write the one workbook here.")
@click.option("--out-dir", type=click.Path(path_type=Path), metavar="DIR", help="Write each workbook into this folder.")
@click.option("--in-place", is_flag=True, help="Replace each workbook.")
@new_rows_options
@workbook_options
@jobs_option
@scheduler_option
@json_option
def command(
    paths: tuple[str, ...],
    output: str | None,
    out_dir: Path | None,
    in_place: bool,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
    **setup: Any,
) -> None:
    """Recalculate workbooks and save them with fresh results.

    Workbooks that link to each other are calculated in order.

    \b
    Example:
      xlstat recalc loan.xlsx -o cheaper.xlsx --set Rate=3.5%
      xlstat recalc sales.xlsx -o march.xlsx --replace Sales=march.csv
    """
    if bool(output) + bool(out_dir) + in_place != 1:
        raise click.UsageError("say where to write, with one of -o, --out-dir and --in-place")
    books = find_workbooks(paths, out_dir)
    targets, status = _targets(books, output, out_dir), 0
    plan, how = _plan(books, setup.pop("links")), Setup.of(**setup)
    records: list[dict[str, Any]] = [{"workbook": str(book.path)} for book in books]
    saving = partial(_recalculate, how, Path(output).suffix if output else "")
    supplying = partial(_recalculate, how.for_links(), None)
    for at, result in plan.run(lambda at: saving if at < len(books) else supplying, jobs, scheduler):
        if at >= len(books):
            if isinstance(result, InputError):
                click.echo(f"xlstat: {result}", err=True)
            continue
        book, target, record = books[at], targets[at], records[at]
        try:
            if isinstance(result, InputError):
                raise result
            if out_dir:
                with naming(target.parent):
                    target.parent.mkdir(parents=True, exist_ok=True)
            with replacing(target) as file:
                file.write(result[0])
        except InputError as error:
            click.echo(f"xlstat: {error}", err=True)
            record["error"], status = str(error), 2
            continue
        record.update(output=str(target), formulas=result[1], uncalculated=result[2])
        if result[2]:
            _name_uncalculated(str(book.path), result[2])
            status = max(status, 1)
        if at in plan.cycles:
            record["cycle"] = plan.cycles[at]
    for cycle in sorted(set(map(tuple, plan.cycles.values()))):
        from ..api.linking import cycle_message

        click.echo(f"xlstat: {cycle_message(cycle)}; each used the values that it had stored", err=True)
        status = max(status, 1)
    _summarize(records, as_json, names_one_file(paths))
    click.get_current_context().exit(status)


def _summarize(records: list[dict[str, Any]], as_json: bool, single: bool) -> None:
    if as_json:
        echo_json(records[0] if single else records)
    elif not single:
        rows = [
            ["-", "-", f"{r['workbook']} (failed)"]
            if "error" in r
            else [f"{r['formulas']:,}", f"{len(r['uncalculated']):,}", r["output"]]
            for r in records
        ]
        echo_table(["formulas", "not calculated", "workbook"], rows)
    elif "error" not in (record := records[0]):
        left = f", {len(record['uncalculated']):,} not calculated" * bool(record["uncalculated"])
        click.echo(f"{record['output']}: {record['formulas']:,} formula cells{left}")
