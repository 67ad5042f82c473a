"""The results of checks as a workbook to read."""

from __future__ import annotations

from collections.abc import Sequence

from ..files import PathLike
from ..review.results import CheckResult
from .lists import columns_of, write_lists


def write_differences(results: Sequence[CheckResult], path: PathLike) -> None:
    widths = {"Workbook": 28, "Cell": 18, "Formula": 44, "Stored": 18, "Computed": 18, "Copies": 8, "Spoils": 8}
    causes = [
        (r.workbook, c.cell, c.formula, c.stored, c.computed, c.copies, c.spoils, _lines(c.inputs), c.note or None)
        for r in results
        for c in r.root_causes
    ]
    totals = {"Workbook": 40, "Results stored by": 22, "Matched": 12, "Differing": 12, "Not checked": 12}
    reasons = [(result.workbook, *reason[:3]) for result in results for reason in result.reasons]
    lists = {
        "Root causes": columns_of(widths | {"Stored inputs": 48, "Note": 32}, causes),
        "Summary": columns_of(totals, results),
        "Not checked": columns_of({"Workbook": 40, "Reason": 70, "Cells": 10, "Example": 22}, reasons),
    }
    write_lists(path, lists)


def _lines(inputs: dict[str, str]) -> str | None:
    return "\n".join(f"{ref} = {value}" for ref, value in inputs.items()) or None
