"""Results on standard output."""

from __future__ import annotations

from typing import Any

import click


def echo_json(result: Any) -> None:
    import json

    from ..api.showing import as_json

    click.echo(json.dumps(as_json(result), indent=2, default=str))


def echo_table(headings: list[str], rows: list[list[str]]) -> None:
    """The last column is left as long as it is, and the others are aligned to the right."""
    widths = [max(len(row[at]) for row in [headings, *rows]) for at in range(len(headings) - 1)]
    for *numbers, name in [headings, *rows]:
        click.echo("  ".join([*map(str.rjust, numbers, widths), name]))
