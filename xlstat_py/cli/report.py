"""`xlstat report`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import click

from .options import json_option, limit_option, region_option, table_options


@click.command()
@click.argument("data")
@click.option("-o", "--output", metavar="FILE", help="The workbook to write.  [default: DATA-report.xlsx]")
@click.option("--columns", metavar="A,B", help="The variables, by header, letter or span.  [default: all measurements]")
@click.option("--exclude", metavar="A,B", help="Columns to leave out.")
@click.option("--y", metavar="COLUMN", help="Explain this column by regression: logistic, if it has two values.")
@click.option("--by", metavar="COLUMN", help="Compare the groups in this column.")
@click.option(
    "--labels", metavar="COLUMN", help="The column that names the rows.  [default: one that tells them apart]"
)
@click.option("--keep", metavar="kaiser|N|P%", help="Which principal components to keep.  [default: 95%]")
@click.option("--rotate/--no-rotate", default=None, help="Rotate the kept components by varimax.")
@click.option("--scale", metavar="A,B", help="The items of a scale, for Cronbach's alpha.")
@click.option("--clusters", type=int, metavar="K", help="Sort the rows into K clusters by k-means.")
@click.option("--spare", type=int, metavar="N", help="Follow N more rows below the data.")
@click.option(
    "--only",
    metavar="PARTS",
    help="Any of summary, groups, standardized, correlation, samples, regression, pca, scale, clusters, checks.",
)
@click.option("--population/--no-population", default=None, help="Divide by n, not by n - 1.")
@click.option("--covariance/--no-covariance", default=None, help="Take components from covariances, not correlations.")
@click.option("--lang", type=click.Choice(["en", "zh"]), help="The language of the sheets and notes.  [default: en]")
@click.option("--forget", is_flag=True, help="Drop the choices that an earlier report in DATA keeps.")
@table_options
@region_option
@limit_option
@json_option
def command(data: str, output: str | None, as_json: bool, **options: Any) -> None:
    """Analyse a table in live worksheet formulas: statistics, groups, regression, PCA and more.

    DATA is a CSV, a TSV or a workbook. An .xlsx is copied, with the report's sheets added. A report keeps its
    choices: run it again with only the options that change, and an empty value, as in --by "", to drop one.

    \b
    Example:
      xlstat report towns.xlsx -o report.xlsx --y Rent
    """
    from ..reports.api import report
    from ..values.phrases import printable

    if output is None:
        path = Path(data)
        suffix = path.suffix.lower() if path.suffix.lower() in (".xlsm", ".xltx", ".xltm") else ".xlsx"
        output = str(path.parent / f"{path.stem}-report{suffix}")
    result = report(data, output, **options)
    click.echo(json.dumps(result.to_dict()) if as_json else "\n".join(map(printable, str(result).split("\n"))))
    click.get_current_context().exit(int(not result.ok))
