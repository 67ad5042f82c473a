"""xlstat explain"""

from __future__ import annotations

from typing import Any

import click

from ..api.workbook import workspace_of
from .opening import Setup
from .options import json_option, workbook_options
from .output import echo_json


@click.command("explain")
@click.argument("book")
@click.argument("ref")
@click.option(
    "--depth", type=click.IntRange(0, 200), default=3, metavar="N", show_default=True, help="Levels of inputs."
)
@click.option("--dependents", is_flag=True, help="Also list the formulas that depend on the cell.")
@workbook_options
@json_option
def command(book: str, ref: str, depth: int, dependents: bool, as_json: bool, **options: Any) -> None:
    """Show the formulas and values behind a cell.

    \b
    Example:
      xlstat explain loan.xlsx Total_interest --depth 2
    """
    workbook = Setup.of(**options).open(book)
    explanation = workbook.explain(ref, depth=depth, dependents=dependents)
    if as_json:
        echo_json(explanation)
    else:
        click.echo(str(explanation))
    click.get_current_context().exit(int(not workspace_of(workbook).is_complete))
