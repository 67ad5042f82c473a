"""xlstat recalc"""

from __future__ import annotations

from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..files import naming, replacing
from ..values.errors import InputError
from .many import Found, find_workbooks, for_each, names_one_file
from .opening import Setup
from .options import jobs_option, json_option, scheduler_option, workbook_options
from .output import echo_json, echo_table

if TYPE_CHECKING:
    from ..api.uncalculated import Uncalculated

_NAMED_CELLS = 10


def _recalculate(setup: Setup, suffix: str | None, name: str, data: bytes) -> tuple[bytes, int, list[Uncalculated]]:
    from ..api.workbook import workspace_of

    book = setup.open(name, data)
    uncalculated = book.calculate()
    return workspace_of(book).to_bytes(suffix or ""), book.formula_count, uncalculated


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

    \b
    Example:
      xlstat recalc loan.xlsx -o cheaper.xlsx --set Rate=3.5%
    """
    if bool(output) + bool(out_dir) + in_place != 1:
        raise click.UsageError("say where to write, with one of -o, --out-dir and --in-place")
    books = find_workbooks(paths, out_dir)
    targets, records, status = _targets(books, output, out_dir), [], 0
    work = partial(_recalculate, Setup.of(**setup), output and Path(output).suffix)
    for book, target, result in zip(books, targets, for_each(work, books, jobs, scheduler), strict=True):
        record: dict[str, Any] = {"workbook": str(book.path)}
        records.append(record)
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
