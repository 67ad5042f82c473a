"""The workbooks that Excel calculated. CI also runs the oracle's own scorer, which strips the stored results."""

import warnings
from contextlib import closing

import pytest
from openpyxl import load_workbook

import xlstat_py as xl
from tests.packages import unzipped
from tests.support import SHARED, audit_findings, inside, needs_shared
from xlstat_py.model.blocks import Mode
from xlstat_py.values.cells import PENDING_CELL

pytestmark = needs_shared
WORKBOOKS = sorted(SHARED.glob("oracle/*/*.xls[xm]"))
BOOKKEEPING = ("xl/worksheets/sheet", "xl/workbook.xml")
# docs/compatibility.md explains each.
KNOWN_TO_DIFFER = {
    "nickderobertis__fin-model-course__Brinks_Operating_Model_V_2_0.xlsx": {
        "2012 E": ["K73", "K78", "K81", "K82", "K85", "K97", "K98", "K103", "K112"]
    },
}


def known_cells_that_differ(path):
    """How many cells of this workbook are exempt. Each must still differ, so that no other can take its place."""
    if path.name not in KNOWN_TO_DIFFER:
        return 0
    with (
        warnings.catch_warnings(action="ignore"),
        closing(load_workbook(path, read_only=True, data_only=True)) as stored,
    ):
        book = xl.load(path)
        cells = [(sheet, ref) for sheet, refs in KNOWN_TO_DIFFER[path.name].items() for ref in refs]
        for sheet, ref in cells:
            ours, theirs = book[f"'{sheet}'!{ref}"], stored[sheet][ref].value
            assert (str(ours) if isinstance(ours, xl.ExcelError) else ours) != theirs, f"{sheet}!{ref} now matches"
    return len(cells)


def written_afresh(book):
    """The workbook with every result written by us, not only those that changed."""
    book.calculate()
    for sheet in inside(book).model.sheets:
        sheet.store.stored[sheet.store.owners != 0] = PENDING_CELL
    return book.to_bytes()


@pytest.mark.parametrize("path", WORKBOOKS, ids=lambda path: path.stem)
def test_results_match_and_all_else_is_kept(path):
    result = xl.check(path)
    assert result.stored_by == "Excel"
    assert not [reason for reason in result.reasons if "fault" in reason.reason]
    assert result.differing == known_cells_that_differ(path), str(result)
    before, after = unzipped(path.read_bytes()), unzipped(written_afresh(xl.load(path)))
    assert list(after) == list(before)
    changed = [name for name in before if after[name] != before[name] and not name.startswith(BOOKKEEPING)]
    # A chart of random numbers stores the new ones.
    draws = any(b"RAND" in content for content in before.values())
    assert [name for name in changed if not (draws and name.startswith("xl/charts/chart"))] == []


@pytest.mark.parametrize(
    "name", ["DynamicArrays", "event_calendar", "mortgage_calculator", "WithThreeCharts", "pivots"]
)
def test_nothing_new_to_repair_after_spills_change_size(name):
    path = next(path for path in WORKBOOKS if path.stem.endswith(name))
    book = xl.load(path)
    for block in [block for block in inside(book).model.blocks.values() if block.mode is Mode.DYNAMIC][:20]:
        book[block.sheet.label(block.rect.cell(*block.rect[:2]))] = f"=SEQUENCE({1 + block.number % 3})"
    book[f"{book.sheet_names[0]}!CA200"] = '=SEQUENCE(3,2)&"x"'
    with warnings.catch_warnings(action="ignore"):
        assert audit_findings(written_afresh(book)) <= audit_findings(path.read_bytes())
