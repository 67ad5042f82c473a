"""What a report hands back to its caller."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

from ..api.uncalculated import Uncalculated
from ..values.phrases import listed
from .analyses.clusters import Figures as Clusters
from .analyses.correlation import Figures as Correlation
from .analyses.groups import CrossTable
from .analyses.groups import Figures as Groups
from .analyses.pca import Figures as Pca
from .analyses.regression import Figures as Regression
from .analyses.regression import Line, Logistic
from .analyses.samples import Figures as Samples
from .analyses.scale import Figures as Scale
from .analyses.standardized import Figures as Standardized
from .analyses.summary import Figures as Summary
from .checks import Figures as Checks
from .labels import translate
from .layout.pages import text_width

_EMPTY: Any = dict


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
    findings: list[str]
    warnings: list[str]
    notes: list[str]
    uncalculated: list[Uncalculated]
    data: bytes
    lang: str
    summary: Summary = field(default_factory=_EMPTY)
    groups: Groups = field(default_factory=_EMPTY)
    cross_tables: dict[str, CrossTable] = field(default_factory=_EMPTY)
    standardized: Standardized = field(default_factory=_EMPTY)
    correlation: Correlation = field(default_factory=_EMPTY)
    samples: Samples = field(default_factory=_EMPTY)
    regression: Regression = field(default_factory=_EMPTY)
    line: Line = field(default_factory=_EMPTY)
    logistic: Logistic = field(default_factory=_EMPTY)
    pca: Pca = field(default_factory=_EMPTY)
    scale: Scale = field(default_factory=_EMPTY)
    clusters: Clusters = field(default_factory=_EMPTY)
    checks: Checks = field(default_factory=_EMPTY)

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
        def say(template: str, **values: object) -> str:
            return translate(template, self.lang).format(**values)

        counts = say("Rows used: {used}. Rows left out: {left_out}.", used=self.rows_used, left_out=self.rows_left_out)
        labelled = f" {say('The rows are labelled by {name}.', name=self.labels)}" if self.labels else ""
        count = self.checks.get("count")
        verdict = say("{count} identities hold. They test the arithmetic, not the model.", count=count)
        if self.checks.get("passed") is not True:
            verdict = say("A CHECK FAILS: do not rely on these figures. See the sheet of checks.")
        entries = {
            say("Data"): [f"{self.range}. {counts}{labelled}"],
            say("Variables"): [listed(self.variables)],
            say("Finding"): self.findings,
            say("Warning"): self.warnings,
            say("Checks"): [verdict] * bool(self.checks),
            say("Note"): self.notes,
            say("Not calculated:"): [f"{cell.cell}: {cell.reason}" for cell in self.uncalculated[:10]],
            say("Wrote"): [self.output] if self.output else [],
        }
        return "\n".join(
            f"{label}{' ' * max(1, 12 - round(text_width(label) / 1.05))}{text}"
            for label, texts in entries.items()
            for text in texts
        )


def _plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | float):
        return np.where(np.isnan(value), None, value).tolist()  # type: ignore[call-overload]
    return value
