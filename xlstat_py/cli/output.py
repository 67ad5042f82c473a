"""Results on standard output."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from ..values.errors import InputError


def echo_json(result: Any) -> None:
    import json

    from ..api.showing import as_json

    click.echo(json.dumps(as_json(result), indent=2, default=str))


def echo_table(headings: list[str], rows: list[list[str]]) -> None:
    """The last column is left as long as it is, and the others are aligned to the right."""
    widths = [max(len(row[at]) for row in [headings, *rows]) for at in range(len(headings) - 1)]
    for *numbers, name in [headings, *rows]:
        click.echo("  ".join([*map(str.rjust, numbers, widths), name]))


def check_report_path(report: str | None, inputs: Iterable[str | Path]) -> None:
    """Before any work is done."""
    if report and Path(report).suffix.lower() != ".xlsx":
        raise InputError(f"{report}: the report is an .xlsx file")
    if report and Path(report).resolve() in [Path(path).resolve() for path in inputs]:
        raise InputError(f"{report}: the report would overwrite a workbook that is being checked")
