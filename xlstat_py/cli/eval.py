"""xlstat eval"""

from __future__ import annotations

import warnings
from typing import Any

import click

from ..api.showing import shown
from ..api.uncalculated import UncalculatedWarning
from ..api.workbook import Workbook
from .opening import Setup
from .options import json_option, workbook_options
from .output import echo_json


@click.command("eval", context_settings={"ignore_unknown_options": True})
@click.argument("formula")
@click.option("--book", metavar="BOOK", help="The workbook that references and names belong to.")
@click.option("--sheet", metavar="NAME", help="The sheet of references that name none. [default: the first]")
@workbook_options
@json_option
def command(formula: str, book: str | None, sheet: str | None, as_json: bool, **options: Any) -> None:
    """Print the value of a formula. An array comes as rows with tabs between the values.

    \b
    Example:
      xlstat eval "=STDEV(488,378,550)"
    """
    setup = Setup.of(**options)
    if book:
        workbook = setup.open(book)
    else:
        workbook = Workbook(
            now=setup.now, seed=setup.seed, region=setup.region, day_first=setup.day_first, limit=setup.limit
        )
        workbook.add_sheet("Sheet1")
        setup.prepare(workbook)
    with warnings.catch_warnings(record=True, action="always", category=UncalculatedWarning) as uncalculated:
        value = workbook.evaluate(formula, sheet)
    for warning in uncalculated:
        click.echo(f"xlstat: {warning.message}", err=True)
    if as_json:
        echo_json({"formula": formula, "value": value})
    else:
        for row in value if isinstance(value, list) else [[value]]:
            click.echo("\t".join(item if isinstance(item, str) else shown(item) for item in row))
    click.get_current_context().exit(int(any(each.category is UncalculatedWarning for each in uncalculated)))
