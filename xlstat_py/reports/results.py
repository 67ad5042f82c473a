"""What a report hands back to its caller."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from ..api.uncalculated import Uncalculated
from ..values.phrases import listed


@dataclass(repr=False)
class Report:
    """The figures of each part are numbers and NumPy arrays, with NaN for what is left out or not defined.

    A part that was not made is empty. `data` is the workbook's file.
    """

    output: str | None
    range: str
    variables: list[str]
    labels: str | None
    rows_used: int
    rows_left_out: int
    sheets: list[str]
    notes: list[str]
    uncalculated: list[Uncalculated]
    data: bytes
    summary: dict[str, Any] = field(default_factory=dict)
    standardized: dict[str, Any] = field(default_factory=dict)
    correlation: dict[str, Any] = field(default_factory=dict)
    samples: dict[str, Any] = field(default_factory=dict)
    regression: dict[str, Any] = field(default_factory=dict)
    line: dict[str, Any] = field(default_factory=dict)
    pca: dict[str, Any] = field(default_factory=dict)
    checks: dict[str, Any] = field(default_factory=dict)

    @property
    def ok(self) -> bool:
        """Whether every cell was calculated and no check fails."""
        return not self.uncalculated and self.checks.get("passed", True) is True

    def to_dict(self) -> dict[str, Any]:
        """All but the file, in the types of JSON. NaN becomes None."""
        plain = {each.name: _plain(getattr(self, each.name)) for each in fields(self) if each.name != "data"}
        return plain | {"uncalculated": [cell._asdict() for cell in self.uncalculated]}

    def __repr__(self) -> str:
        return f"<Report of {self.rows_used} rows by {len(self.variables)} variables, with sheets {self.sheets}>"

    def __str__(self) -> str:
        labelled = f", labelled by {self.labels}" if self.labels else ""
        lines = [
            f"Data        {self.range}: {self.rows_used:,} rows used, {self.rows_left_out:,} left out{labelled}",
            f"Variables   {listed(self.variables)}",
        ]
        if fit := self.regression:
            tests = f"R² {_short(fit['r2'])}, standard error {_short(fit['standard_error'])}"
            lines.append(f"Regression  {fit['y']} on {listed(fit['terms'][1:], 6)}: {tests}")
        if pca := self.pca:
            share = pca["cumulative_shares"][int(pca["kept"]) - 1] if pca["kept"] >= 1 else np.nan
            kept = f"{_short(pca['kept'])} kept, with {_short(100 * share, 3)}% of the variance"
            lines.append(
                f"PCA         eigenvalues {listed([_short(value) for value in pca['eigenvalues']], 6)}; {kept}"
            )
        if self.checks:
            verdict = "none fails" if self.checks["passed"] is True else "SOME FAIL; see the sheet of checks"
            lines.append(f"Checks      {self.checks['count']} identities, {verdict}")
        lines += [f"Note        {note}" for note in self.notes]
        lines += [f"Not calculated: {cell.cell}: {cell.reason}" for cell in self.uncalculated[:10]]
        return "\n".join(lines + [f"Wrote       {self.output}"] * bool(self.output))


def _short(number: float, digits: int = 4) -> str:
    return "–" if np.isnan(number) else f"{float(f'{number:.{digits}g}'):.12g}"


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | float):
        return np.where(np.isnan(value), None, value).tolist()  # type: ignore[call-overload]
    return value
