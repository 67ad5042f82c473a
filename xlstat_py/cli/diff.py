"""xlstat diff"""

from __future__ import annotations

from typing import Any

import click

from ..review.diffing import diff_workbooks
from .opening import Setup
from .options import json_option, workbook_options
from .output import check_report_path, echo_json


@click.command("diff")
@click.argument("old")
@click.argument("new")
@click.option("--report", metavar="FILE.xlsx", help="Also write the changes as a workbook.")
@workbook_options
@json_option
def command(old: str, new: str, report: str | None, seed: int | None, as_json: bool, **options: Any) -> None:
    """List what was changed in a workbook, and which outputs moved.

    \b
    Example:
      xlstat diff v1.xlsx v2.xlsx --report changes.xlsx

    Exit status 0 is the same, and 1 is different. The options hold for both workbooks.
    """
    check_report_path(report, [old, new])
    setup = Setup.of(seed=seed or 0, **options)
    result = diff_workbooks(setup.open(old), setup.open(new))
    if report:
        from ..reports.reviews import write_diff

        write_diff(result, report)
    if as_json:
        echo_json({"same": result.same, **result._asdict()})
    else:
        click.echo(str(result))
    click.get_current_context().exit(int(not result.same))
