"""xlstat check"""

from __future__ import annotations

from functools import partial
from pathlib import Path

import click

from ..audit.checking import ABSOLUTE, RELATIVE, check_workbook
from ..audit.results import CheckResult
from ..files import naming
from ..values.errors import InputError
from .many import find_workbooks, for_each, names_one_file
from .opening import Setup
from .options import (
    day_first_option,
    functions_option,
    jobs_option,
    json_option,
    limit_option,
    region_option,
    scheduler_option,
)
from .output import echo_json, echo_table

_TOLERANCE = click.FloatRange(0)


def _check(
    setup: Setup,
    against: tuple[str, bytes] | None,
    relative: float,
    absolute: float,
    engine: str,
    name: str,
    data: bytes,
) -> CheckResult:
    return check_workbook(
        setup.open(name, data), against and Setup(limit=setup.limit).open(*against), relative, absolute, engine
    )


@click.command("check")
@click.argument("paths", nargs=-1, required=True, metavar="BOOK|FOLDER...")
@click.option("--against", metavar="BOOK", help="Compare with the results stored in this copy.")
@click.option("--report", metavar="FILE.xlsx", help="Also write the differences as a workbook.")
@click.option("--rel", type=_TOLERANCE, default=RELATIVE, metavar="X", show_default=True, help="Relative tolerance.")
@click.option(
    "--abs", "absolute", type=_TOLERANCE, default=ABSOLUTE, metavar="X", show_default=True, help="Absolute tolerance."
)
@click.option("--engine", type=click.Choice(["xlstat", "formulas"]), default="xlstat", help="Who calculates.")
@region_option
@day_first_option
@functions_option
@limit_option
@jobs_option
@scheduler_option
@json_option
def command(
    paths: tuple[str, ...],
    against: str | None,
    report: str | None,
    rel: float,
    absolute: float,
    engine: str,
    functions: str | None,
    region: str | None,
    day_first: bool | None,
    limit: float,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Find where a recalculation differs from the stored results.

    \b
    Example:
      xlstat check model.xlsx --report differences.xlsx
    """
    books, single = find_workbooks(paths), names_one_file(paths)
    if against and len(books) > 1:
        raise click.UsageError("--against takes one workbook to compare with one copy")
    if report and Path(report).suffix.lower() != ".xlsx":
        raise InputError(f"{report}: the report is an .xlsx file")
    if report and Path(report).resolve() in [Path(against or ".").resolve(), *[b.path.resolve() for b in books]]:
        raise InputError(f"{report}: the report would overwrite a workbook that is being checked")
    with naming(against):
        other = (against, Path(against).read_bytes()) if against else None
    work = partial(
        _check,
        Setup.of(functions=functions, day_first=day_first, limit=limit, region=region),
        other,
        rel,
        absolute,
        engine,
    )
    outcomes = list(for_each(work, books, jobs, scheduler))
    results = [outcome for outcome in outcomes if isinstance(outcome, CheckResult)]
    records: list[dict[str, object]] = []
    rows = []
    for book, outcome in zip(books, outcomes, strict=True):
        if isinstance(outcome, InputError):
            click.echo(f"xlstat: {outcome}", err=True)
            records.append({"workbook": str(book.path), "error": str(outcome)})
            rows.append(["-", "-", "-", "-", f"{book.path} (failed)"])
            continue
        records.append({"ok": outcome.ok, **outcome._asdict()})
        rows.append([*[f"{count:,}" for count in outcome[2:5]], outcome.stored_by, outcome.workbook])
        if not as_json and (single or not outcome.ok):
            click.echo(f"{outcome}" if single else f"== {outcome.workbook}\n\n{outcome}\n")
    if as_json:
        echo_json(records[0] if single else records)
    elif not single:
        echo_table(["matched", "differing", "not checked", "stored by", "workbook"], rows)
    if report and results:
        from ..reports.differences import write_differences

        write_differences(results, report)
    click.get_current_context().exit(2 if len(results) < len(books) else int(not all(results)))
