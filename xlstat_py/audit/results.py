"""What a check finds."""

from __future__ import annotations

from typing import NamedTuple

from ..api.showing import shown
from ..values.cells import Scalar
from ..values.phrases import counted, printable

_SHOWN_CAUSES = 20


class RootCause(NamedTuple):
    """Copies of one formula that differ although their inputs do not. `cell` is the first of them."""

    cell: str
    formula: str | None
    inputs: dict[str, str]
    stored: Scalar
    computed: Scalar
    copies: int
    span: str
    """The range around all the copies."""
    spoils: int
    """How many other cells differ and depend on these."""
    spoils_more: bool
    """The count was cut short, as it is when very much differs."""
    note: str

    def __str__(self) -> str:
        copies = f"  ({self.copies:,} cells in {self.span})" if self.copies > 1 else ""
        lines = [f"{self.cell}  {printable(self.formula or '(a value)')}{copies}"]
        lines += [f"    stored    {shown(self.stored)}", f"    computed  {shown(self.computed)}"]
        lines += [f"    input     {ref} = {value}" for ref, value in self.inputs.items()]
        lines += [f"    note      {self.note}"] * bool(self.note)
        return "\n".join(
            [*lines, f"    spoils    {'at least ' * self.spoils_more}{counted(self.spoils, 'other cell')}"]
        )


class NotChecked(NamedTuple):
    reason: str
    cells: int
    example: str
    calculable: bool
    """False where we lack something that Excel has."""


class CheckResult(NamedTuple):
    workbook: str
    stored_by: str
    matched: int
    differing: int
    not_checked: int
    root_causes: list[RootCause]
    reasons: list[NotChecked]
    more_causes: bool
    """The search stopped at the causes listed."""
    region: str | None = None
    """The tag of the region that it was calculated in. None if no formula depends on it."""
    region_note: str = ""
    """The region's chief settings, and why it was chosen."""

    @property
    def ok(self) -> bool:
        """Nothing differs, and every formula could be calculated."""
        return not self.differing and all(reason.calculable for reason in self.reasons)

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        parts = [str(cause) for cause in self.root_causes[:_SHOWN_CAUSES]]
        if parts:
            parts.insert(0, f"{'The first ' * self.more_causes}{counted(len(self.root_causes), 'root cause')}:")
        if len(self.root_causes) > _SHOWN_CAUSES:
            parts.append(f"... and {len(self.root_causes) - _SHOWN_CAUSES:,} more; --json and --report list them.")
        caveat = "" if self.stored_by == "Excel" else " They are not known to be Excel's."
        caveat = " They are not Excel's." if self.stored_by == "xlstat" else caveat
        summary = [
            f"{self.workbook or 'workbook'}: {self.matched:,} matched, {self.differing:,} differing, "
            f"{self.not_checked:,} not checked",
            *[f"  {r.cells:,} not checked, such as {r.example}: {printable(r.reason)}" for r in self.reasons],
            f"Compared with results stored by {printable(self.stored_by)}.{caveat}",
            *[printable(self.region_note)] * bool(self.region),
        ]
        return "\n\n".join([*parts, "\n".join(summary)])
