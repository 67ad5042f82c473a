"""What an audit finds."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from ..values.phrases import counted, listed, printable

KINDS = (
    "circular reference",
    "broken reference",
    "undefined name",
    "missing prefix",
    "error",
    "stale result",
    "mixed divisors",
    "data table axis",
    "double count",
    "short range",
    "number as text",
    "typed number",
    "broken pattern",
    "unsorted look-up",
    "stale pivot",
    "unreadable formula",
    "broken name",
)
"""The gravest first."""
_SHOWN_OF_A_KIND = 10
_LONGEST_FORMULA = 200


class Landmark(NamedTuple):
    """An input or an output. `label` is its defined name, or else the text beside it."""

    cell: str
    label: str

    def __str__(self) -> str:
        return f"{self.cell} ({printable(self.label)})" if self.label else self.cell


class SheetFacts(NamedTuple):
    name: str
    used_range: str | None
    formulas: int
    hidden: bool

    def __str__(self) -> str:
        facts = [
            self.used_range or "empty",
            self.formulas and counted(self.formulas, "formula"),
            self.hidden and "hidden",
        ]
        return f"{printable(self.name)} ({', '.join(map(str, filter(None, facts)))})"


class Inventory(NamedTuple):
    sheets: list[SheetFacts]
    names: list[str]
    tables: list[str]
    links: list[str]
    add_in_functions: list[str]
    inputs: list[Landmark]
    """The typed numbers that most formulas read."""
    outputs: list[Landmark]
    """Formulas that no other reads: named ones first, then those that read most."""
    not_calculated: int
    """Cells that need something we lack. Their stored results stand in for them."""

    def __str__(self) -> str:
        titles = ["Sheets", "Names", "Tables", "Links", "Add-ins", "Inputs", "Outputs"]
        lines = [
            f"  {title:9}{printable(listed(items, 6))}{f' ({len(items):,} in all)' * (len(items) > 6)}"  # type: ignore[arg-type]
            for title, items in zip(titles, self, strict=False)
            if items
        ]
        lost = f"  {counted(self.not_calculated, 'cell')} could not be calculated; xlstat recalc says why."
        return "\n".join(lines + [lost] * bool(self.not_calculated))


class Finding(NamedTuple):
    kind: str
    cell: str
    """A cell, a range around copies of one fault, or a defined name."""
    sure: bool
    """It is wrong whatever the author meant."""
    reason: str
    formula: str | None
    reaches: int | None
    """How many formula cells depend on it. None where that was not followed."""
    outputs: list[Landmark]
    """The first of those that no other formula reads."""

    def __str__(self) -> str:
        lines = [f"{'WRONG' if self.sure else 'check'}  {self.cell}  {self.kind}"]
        lines += [shortened(self.formula)] if self.formula else []
        lines.append(self.reason)
        if self.reaches:
            ends = f", ending in {listed(self.outputs, 2)}" * bool(self.outputs)
            lines.append(f"It reaches {counted(self.reaches, 'cell')}{ends}.")
        return "\n       ".join(map(printable, lines))


def shortened(formula: str) -> str:
    return formula if len(formula) <= _LONGEST_FORMULA else f"{formula[:_LONGEST_FORMULA]}..."


class AuditResult(NamedTuple):
    workbook: str
    inventory: Inventory
    findings: list[Finding]
    left_out: int
    """Findings past the most that are listed of one kind."""

    @property
    def ok(self) -> bool:
        """Nothing is surely wrong."""
        return not any(finding.sure for finding in self.findings)

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        parts, seen = [f"{self.workbook or 'workbook'}\n{self.inventory}"], Counter[str]()
        for finding in self.findings:
            seen[finding.kind] += 1
            parts += [str(finding)] * (seen[finding.kind] <= _SHOWN_OF_A_KIND)
        if more := [
            f"{count - _SHOWN_OF_A_KIND:,} more of {kind!r}" for kind, count in seen.items() if count > _SHOWN_OF_A_KIND
        ]:
            parts.append(f"... and {', '.join(more)}; --json and --report list them.")
        sure = sum(finding.sure for finding in self.findings)
        total = (
            f"{counted(len(self.findings), 'finding')}: {sure:,} surely wrong, {len(self.findings) - sure:,} to check."
        )
        total += f" Another {self.left_out:,} of the same kinds are left out." * bool(self.left_out)
        return "\n\n".join([*parts, total if self.findings else "No findings."])
