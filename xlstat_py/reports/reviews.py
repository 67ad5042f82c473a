"""The results of audits and comparisons as workbooks to read."""

from __future__ import annotations

from collections.abc import Sequence

from ..files import PathLike
from ..review.changes import DiffResult
from ..review.findings import AuditResult
from .lists import columns_of, write_lists


def _lines(items: Sequence[object]) -> str | None:
    return "\n".join(map(str, items)) or None


def write_audits(results: Sequence[AuditResult], path: PathLike) -> None:
    widths = {"Workbook": 26, "Verdict": 9, "Kind": 19, "Cell": 22, "Reason": 60, "Formula": 36, "Reaches": 10}
    findings = [
        (r.workbook, "WRONG" if f.sure else "check", f.kind, f.cell, f.reason, f.formula, f.reaches, _lines(f.outputs))
        for r in results
        for f in r.findings
    ]
    titles = ["Sheet", "Name", "Table", "Link", "Add-in function", "Input", "Output"]
    inventory = [
        (result.workbook, title, str(item))
        for result in results
        for title, items in zip(titles, result.inventory, strict=False)
        for item in items  # type: ignore[attr-defined]
    ]
    lists = {
        "Findings": columns_of(widths | {"Outputs reached": 40}, findings),
        "Inventory": columns_of({"Workbook": 40, "What": 18, "Which": 70}, inventory),
    }
    write_lists(path, lists)


def write_diff(result: DiffResult, path: PathLike) -> None:
    changes = [(c.kind, c.cell, c.label or None, c.old, c.new, c.cells) for c in result.changes]
    effects = [(e.cell, e.label or None, e.old, e.new, e.cells, _lines(e.edits)) for e in result.effects]
    summary = [(result.old, result.new, len(result.changes), result.moved, result.left_out, result.not_calculated)]
    totals = {"Changes": 10, "Results moved": 16, "Left out": 10, "Not calculated": 16}
    lists = {
        "Changes": columns_of({"Kind": 18, "Cell": 22, "Label": 26, "Old": 40, "New": 40, "Cells": 8}, changes),
        "Effects": columns_of({"Output": 22, "Label": 26, "Old": 20, "New": 20, "Cells": 8, "Reached by": 30}, effects),
        "Summary": columns_of({"Old workbook": 36, "New workbook": 36} | totals, summary),
    }
    write_lists(path, lists)
