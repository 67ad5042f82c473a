"""xlstat solve"""

from __future__ import annotations

from typing import Any

import click

from ..api.showing import shown
from ..api.workbook import workspace_of
from ..values.coercion import typed_value
from ..values.errors import InputError
from .opening import Setup, split_assignment
from .options import json_option, workbook_options
from .output import echo_json


@click.command("solve")
@click.argument("book")
@click.argument("goal", metavar="REF=TARGET")
@click.option("--by", required=True, metavar="REF", help="The cell to change.")
@click.option("--between", type=(float, float), metavar="LOW HIGH", help="Look only in this interval.")
@click.option("-o", "--output", metavar="FILE", help="Save the workbook with the solution in it.")
@workbook_options
@json_option
def command(
    book: str,
    goal: str,
    by: str,
    between: tuple[float, float] | None,
    output: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Goal seek: change one cell until a formula reaches a target.

    \b
    Example:
      xlstat solve loan.xlsx Payment=1500 --by Principal
    """
    ref, text = split_assignment(goal)
    workbook = Setup.of(**options).open(book)
    with workspace_of(workbook).working(goal):
        target = typed_value(text)
        if type(target) is not float:
            raise InputError("the target has to be a number")
    answer = workbook.solve(ref, target, by, between=between)
    if output:
        workbook.save(output)
    if as_json:
        echo_json({"by": by, "value": answer, "ref": ref, "reached": workbook[ref]})
    else:
        click.echo(f"{by} = {shown(answer)} gives {ref} = {shown(workbook[ref])}")
    click.get_current_context().exit(int(not workspace_of(workbook).is_complete))
