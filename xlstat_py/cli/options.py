"""Options that several commands share."""

from __future__ import annotations

from collections.abc import Callable
from datetime import datetime
from functools import reduce
from typing import Any

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
jobs_option = click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="Workbooks at once. [default: all cores]"
)
scheduler_option = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
region_option = click.option(
    "--region", metavar="TAG", help="The regional settings, such as de-DE. [default: as the file shows]"
)
day_first_option = click.option(
    "--day-first/--month-first", default=None, help="How to read text such as 2/3/2023. [default: as the file hints]"
)
limit_option = click.option(
    "--limit",
    type=click.FloatRange(0, min_open=True),
    default=1.0,
    metavar="TIMES",
    help="Allow this many times the usual work and memory.",
)
functions_option = click.option(
    "--functions", metavar="FILE.py", help="Run this file, and let formulas call the functions that it defines."
)


def _together(*options: Callable[..., Any]) -> Callable[..., Any]:
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)


workbook_options = _together(
    click.option("--set", "settings", multiple=True, metavar="REF=VALUE", help="Set a cell or a name first."),
    click.option("--link", "links", multiple=True, metavar="BOOK", help="Take fresh values from this linked workbook."),
    click.option("--now", type=datetime.fromisoformat, metavar="TIME", help="The clock, such as 2027-01-31T09:00."),
    click.option("--seed", type=click.IntRange(0), metavar="N", help="Make random numbers repeatable."),
    region_option,
    day_first_option,
    functions_option,
    limit_option,
)
"""Those that `Setup.of` takes."""
table_options = _together(
    click.option("--range", metavar="REF", help="The sheet, range, defined name or table that holds the data."),
    click.option("--header/--no-header", default=None, help="Whether the first row names the columns."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark of numbers written as text."),
    click.option("--encoding", metavar="NAME", help="The encoding of a text file, such as gbk or cp1251."),
)
"""Those that `read_table` takes."""
new_rows_options = _together(
    click.option("--replace", multiple=True, metavar="REF=TABLE", help="Put this file's rows in a table or a range."),
    click.option("--append", multiple=True, metavar="REF=TABLE", help="Add this file's rows to a table or a range."),
    table_options,
)
"""`Setup.of` takes these too."""
