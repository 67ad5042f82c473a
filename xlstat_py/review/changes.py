"""What a comparison of two workbooks finds."""

from __future__ import annotations

from typing import NamedTuple

from ..api.showing import shown
from ..values.cells import Scalar
from ..values.phrases import counted, listed, printable
from .findings import Landmark, shortened

_SHOWN_CHANGES, _SHOWN_EFFECTS = 40, 20
_OF_VALUES = {"input": (True, True), "formula to value": (False, True), "value to formula": (True, False)}
"""Whether `old` and `new` are what a cell holds, and not a formula or a description."""


class Edit(NamedTuple):
    """For a range, `old` and `new` are those of its first cell."""

    kind: str
    cell: str
    """As in the newer workbook: a cell, a range, whole rows or columns, a sheet, or a defined name."""
    old: Scalar = None
    new: Scalar = None
    cells: int = 1
    label: str = ""

    def __str__(self) -> str:
        count = f" ({counted(self.cells, 'cell')})" * (self.cells > 1)
        head = f"{Landmark(printable(self.cell), self.label)}  {self.kind}{count}"
        old, new = (
            shown(side) if is_value else printable(shortened(str(side or "")))
            for side, is_value in zip((self.old, self.new), _OF_VALUES.get(self.kind, (False, False)), strict=True)
        )
        if old and new and len(old + new) > 50:
            return f"{head}\n      was  {old}\n      now  {new}"
        return f"{head}: {' -> '.join(filter(None, (old, new)))}" if old or new else head


class Effect(NamedTuple):
    """An output that has moved. For a range of copies, `old` and `new` are those of the one that moved most."""

    cell: str
    label: str
    old: Scalar
    new: Scalar
    cells: int
    edits: list[str]
    """The `cell` of each change that reaches it."""

    def __str__(self) -> str:
        old, new = (f"{side:.10g}" if isinstance(side, float) else shown(side) for side in (self.old, self.new))
        if isinstance(self.old, float) and isinstance(self.new, float) and self.old:
            new += f" ({(self.new - self.old) / abs(self.old) * 100:+.3g}%)"
        most = f"{self.cells:,} cells, at most " * (self.cells > 1)
        edits = f"\n      from {printable(listed(self.edits, 5))}" * bool(self.edits)
        return f"{Landmark(printable(self.cell), self.label)}: {most}{old} -> {new}{edits}"


class DiffResult(NamedTuple):
    old: str
    new: str
    changes: list[Edit]
    effects: list[Effect]
    moved: int
    """How many formula cells have another result, outputs or not."""
    left_out: int
    """Changes and effects past the most that are listed."""
    not_calculated: int
    """Formulas of the newer workbook that need something we lack. What lies behind them is not known to move."""

    @property
    def same(self) -> bool:
        return not (self.changes or self.moved)

    def __bool__(self) -> bool:
        """True if they differ, as a list of changes would be."""
        return not self.same

    def __str__(self) -> str:
        parts = []
        for items, noun, most in (
            (self.changes, "change", _SHOWN_CHANGES),
            (self.effects, "moved output", _SHOWN_EFFECTS),
        ):
            lines = [f"{counted(len(items), noun)}:", *[f"  {item}" for item in items[:most]]]
            lines += [f"  ... and {len(items) - most:,} more; --json and --report list them."] * (len(items) > most)
            parts += ["\n".join(lines)] * bool(items)
        verdict = (
            "the same"
            if self.same
            else f"{counted(len(self.changes), 'change')}, {counted(self.moved, 'result')} moved"
        )
        lines = [f"{self.old or 'old'} -> {self.new or 'new'}: {verdict}"]
        lines += [f"  Another {self.left_out:,} changes and outputs are left out."] * bool(self.left_out)
        lost = f"  {counted(self.not_calculated, 'formula')} could not be calculated, so effects may be missing."
        return "\n\n".join([*parts, "\n".join(lines + [lost] * bool(self.not_calculated))])
