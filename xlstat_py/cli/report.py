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
@click.option("--columns", metavar="A,B", help="The variables, by header or letter.  [default: all with numbers]")
@click.option("--y", metavar="COLUMN", help="The variable that the regression explains.  [default: the last]")
@click.option("--labels", metavar="COLUMN", help="The column that names the rows.  [default: the first with text]")
@click.option("--only", metavar="PARTS", help="Any of summary, standardized, correlation, regression, pca, checks.")
@click.option("--population", is_flag=True, help="Divide by n, not by n - 1.")
@click.option("--covariance", is_flag=True, help="Take principal components from covariances, not correlations.")
@click.option("--lang", type=click.Choice(["en", "zh"]), default="en", help="The language of the sheets.")
@table_options
@region_option
@limit_option
@json_option
def command(data: str, output: str | None, as_json: bool, **options: Any) -> None:
    """Analyse a table in live worksheet formulas: statistics, regression and PCA.

    DATA is a CSV, a TSV or a workbook. A workbook is copied, with the report's sheets added.

    \b
    Example:
      xlstat report cities.xlsx -o report.xlsx --population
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
