"""xlstat audit"""

from __future__ import annotations

from functools import partial
from typing import Any

import click

from ..review.auditing import audit_workbook
from ..review.findings import AuditResult
from ..values.errors import InputError
from .many import find_workbooks, for_each, names_one_file
from .opening import Setup
from .options import jobs_option, json_option, scheduler_option, workbook_options
from .output import check_report_path, echo_json, echo_table


def _audit(setup: Setup, name: str, data: bytes) -> AuditResult:
    return audit_workbook(setup.open(name, data))


@click.command("audit")
@click.argument("paths", nargs=-1, required=True, metavar="BOOK|FOLDER...")
@click.option("--report", metavar="FILE.xlsx", help="Also write the findings as a workbook.")
@workbook_options
@jobs_option
@scheduler_option
@json_option
def command(
    paths: tuple[str, ...],
    report: str | None,
    seed: int | None,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Look through workbooks for faults and likely slips.

    \b
    Example:
      xlstat audit model.xlsx --report findings.xlsx

    Exit status 1 is only for a finding that is surely wrong.
    """
    books, single = find_workbooks(paths), names_one_file(paths)
    check_report_path(report, [book.path for book in books])
    outcomes = for_each(partial(_audit, Setup.of(seed=seed or 0, **options)), books, jobs, scheduler)
    results, records, rows = [], list[dict[str, object]](), []
    for book, outcome in zip(books, outcomes, strict=True):
        if isinstance(outcome, InputError):
            click.echo(f"xlstat: {outcome}", err=True)
            records.append({"workbook": str(book.path), "error": str(outcome)})
            rows.append(["-", "-", f"{book.path} (failed)"])
            continue
        results.append(outcome)
        records.append({"ok": outcome.ok, **outcome._asdict()})
        sure = sum(finding.sure for finding in outcome.findings)
        rows.append([f"{sure:,}", f"{len(outcome.findings) - sure:,}", outcome.workbook])
        if not as_json and (single or outcome.findings):
            click.echo(f"{outcome}" if single else f"== {outcome}\n")
    if as_json:
        echo_json(records[0] if single else records)
    elif not single:
        echo_table(["wrong", "to check", "workbook"], rows)
    if report and results:
        from ..reports.reviews import write_audits

        write_audits(results, report)
    click.get_current_context().exit(2 if len(results) < len(books) else int(not all(results)))
