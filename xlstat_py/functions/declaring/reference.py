"""What the registry says of each function, for `xlstat functions` and the reference page."""

from __future__ import annotations

from itertools import groupby
from typing import NamedTuple

from .registry import Function, all_functions


class Entry(NamedTuple):
    name: str
    usage: str
    summary: str
    family: str


_HEADINGS = {
    "databases": "Database",
    "dates": "Date and time",
    "lookup": "Lookup and reference",
    "math": "Math and trigonometry",
}
"""Excel's names for the families, where they are not those of the folders."""
_BINDING_FORMS = [
    Entry("LAMBDA", "LAMBDA([parameter, ...], calculation)", "A function of its parameters, as a value.", "logical"),
    Entry("LET", "LET(name, value, [name, value, ...], calculation)", "A calculation with named steps.", "logical"),
]


def _entry(name: str, function: Function) -> Entry:
    signature = function.signature
    names = [each.name if at < signature.least else f"[{each.name}]" for at, each in enumerate(signature.fixed)]
    if signature.repeated:
        names.append("..." if signature.repeated is signature.fixed else f"{signature.repeated[0].name}...")
    summary = " ".join((function.body.__doc__ or "").partition("\n\n")[0].split())
    return Entry(
        name,
        f"{name}({', '.join(names)})",
        summary,
        function.listed_under or function.body.__module__.partition(".families.")[2].partition(".")[0],
    )


def entries() -> list[Entry]:
    return sorted([_entry(name, function) for name, function in all_functions().items()] + _BINDING_FORMS)


def reference_page() -> str:
    found = entries()
    lines = ["# Functions", "", f"All {len(found)} functions, as `xlstat functions --markdown` prints them."]
    for family, members in groupby(sorted(found, key=lambda entry: entry.family), lambda entry: entry.family):
        lines += ["", f"## {_HEADINGS.get(family, family.capitalize())}", "", "| Function | Gives |", "|---|---|"]
        lines += [f"| `{entry.usage}` | {entry.summary.replace('|', '&#124;')} |" for entry in members]
    return "\n".join(lines)
