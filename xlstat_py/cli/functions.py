"""xlstat functions"""

from __future__ import annotations

import click

from ..functions.declaring.reference import entries, reference_page
from ..values.errors import InputError
from ..values.phrases import nearest
from .options import json_option
from .output import echo_json


@click.command("functions")
@click.argument("name", required=False)
@click.option("--markdown", is_flag=True, help="Print the reference page.")
@json_option
def command(name: str | None, markdown: bool, as_json: bool) -> None:
    """List the worksheet functions, or describe one.

    \b
    Example:
      xlstat functions STEYX
    """
    known = entries()
    found = [entry for entry in known if name is None or entry.name == name.upper()]
    if name and not found:
        raise InputError(f"there is no function {name}{nearest(name, [entry.name for entry in known])}")
    if as_json:
        echo_json(found[0] if name else found)
    elif markdown:
        click.echo(reference_page())
    else:
        click.echo("\n".join(f"{e.usage}\n{e.summary}" if name else f"{e.name:<26}{e.summary}" for e in found))
