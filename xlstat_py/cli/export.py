"""xlstat export"""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from ..api.cells import values_of
from ..api.locating import first_sheet, locate_part
from ..api.workbook import workspace_of
from ..files import replacing
from ..syntax.addresses import quote_sheet
from ..tables.csv_output import DELIMITERS, delimited, field, shown_field
from ..values.cells import is_text
from ..values.errors import InputError
from ..values.phrases import counted
from .opening import Setup
from .options import json_option, new_rows_options, workbook_options
from .output import echo_json


@click.command("export")
@click.argument("book")
@click.argument("ref", required=False)
@click.option("-o", "--output", required=True, metavar="FILE", help="A .csv or .tsv file.")
@click.option("--shown", is_flag=True, help="Write each value as its number format shows it.")
@new_rows_options
@workbook_options
@json_option
def command(book: str, ref: str | None, output: str, shown: bool, as_json: bool, **options: Any) -> None:
    """Write the fresh values of a sheet, a range, a name or a table as text.

    Without REF it is the first sheet. A table comes with its header.

    \b
    Example:
      xlstat export loan.xlsx Schedule -o schedule.csv --shown
    """
    delimiter = DELIMITERS.get(Path(output).suffix.lower())
    if delimiter is None or Path(output).resolve() == Path(book).resolve():
        raise InputError(f"{output}: the values go to a .csv or .tsv file of their own")
    space = workspace_of(Setup.of(**options).open(book))
    with space.working(ref or ""):
        wanted = ref or f"{quote_sheet(first_sheet(space.model).name)}!"
        area = space.current(
            locate_part(space.calculator, f"{wanted}[#All]" if wanted.lower() in space.model.tables else wanted)
        )
        if shown:
            fields = list(map(shown_field, area.sheet.shown(area.rect), is_text(area.cells()).ravel().tolist()))
        else:
            fields = list(map(field, values_of(space, area)))
    height, width = area.shape
    with replacing(output) as file:
        file.write(delimited((fields[at : at + width] for at in range(0, len(fields), width)), delimiter))
    if as_json:
        echo_json({"output": output, "range": str(area), "rows": height, "columns": width})
    else:
        click.echo(f"{output}: {counted(height, 'row')} of {counted(width, 'column')}, from {area}")
    click.get_current_context().exit(int(not space.is_complete))
