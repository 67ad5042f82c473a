"""A comparison names what was edited, once, and nothing that only followed."""

import io
import json
import random
import sys

import openpyxl
import pytest

import xlstat_py as xl
from tests import pivot_books
from tests.review.test_audit import written
from tests.support import LOAN, ROOT, SHARED, book_with, needs_shared, run


def sales():
    book = book_with(A1=[3, 1, 4, 15, 9, 26], D1=2, B8="=SUM(B1:B7)", D8="=MAX(A1:A3)")
    book.define_name("Rate", "=S!$D$1")
    book["S!B1:B6"] = "=A1*Rate"
    book.add_sheet("T")
    book["T!A1"] = "=S!B8+1"
    return book


def changes(old, new):
    return [change[:2] for change in xl.diff(old, new).changes]


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (lambda book: None, []),
        (lambda book: book.set("S!A2", 7), [("input", "S!A2")]),
        (lambda book: book.set("S!A2", None), [("input", "S!A2")]),
        (lambda book: book.set("S!B2", 2), [("formula to value", "S!B2")]),
        (lambda book: book.set("S!A2", "=1"), [("value to formula", "S!A2")]),
        (lambda book: book.set("S!B2:B5", "=A2*Rate+1"), [("formula", "S!B2:B5")]),
        (lambda book: book.set("S!B2", "=a2 * rate"), []),
        (lambda book: book.set("S!F9", "=1"), [("formula added", "S!F9")]),
        (lambda book: book.set("S!D8", None), [("formula removed", "S!D8")]),
        (lambda book: book.format("S!B1:B3", number="0.0"), [("number format", "S!B1:B3")]),
        (lambda book: book.define_name("Rate", "=S!$A$1"), [("name", "Rate")]),
        (lambda book: book.insert_rows("S!3:4"), [("rows inserted", "S!3:4")]),
        (lambda book: book.insert_rows("S!7:7"), [("rows inserted", "S!7:7")]),
        (lambda book: book.insert_rows("S!8:8"), [("rows inserted", "S!8:8")]),
        (lambda book: book.delete_rows("S!2:2"), [("rows deleted", "S!2:2")]),
        (lambda book: book.insert_columns("S!B:B"), [("columns inserted", "S!B:B")]),
        (lambda book: book.delete_columns("S!C:C"), [("columns deleted", "S!C:C")]),
        (lambda book: book.rename_sheet("S", "New name"), [("sheet renamed", "New name")]),
        (lambda book: book.delete_sheet("T"), [("sheet deleted", "T")]),
    ],
)
def test_one_edit(edit, expected):
    edit(new := sales())
    assert changes(sales(), new) == changes(sales().to_bytes(), new.to_bytes()) == expected


def test_a_table_and_hidden_lines():
    old, new = book_with(A1=[["x", "y"], [1, 2], [3, 4]]), book_with(A1=[["x", "y"], [1, 2], [3, 4]])
    new.add_table("S!A1:B3", "Data")
    assert changes(old, new) == [("table added", "S!A1:B3")]
    other = openpyxl.load_workbook(io.BytesIO(old.to_bytes()))
    other["S"].row_dimensions[2].hidden = other["S"].column_dimensions["B"].hidden = True
    assert changes(old, other) == [("rows hidden", "S!2:2"), ("columns hidden", "S!B:B")]


def test_a_refreshed_pivot_is_one_change():
    (new := xl.load(old := pivot_books.workbook()))["Data!C2"] = 1000
    assert [kind for kind, _ in changes(old, new)] == ["input", "pivot table"]


def test_a_move_that_an_edit_would_refuse():
    old, new = book_with(A1=[1, 2, 3, 4], E9="=SUM(A1:A4)"), book_with(A1=[1, 2, None, 3, 4], E10="=SUM(A1:A5)")
    old.set_array_formula("S!C1:C4", "=A1:A4*2")
    new.set_array_formula("S!C1:C5", "=A1:A5*2")
    assert changes(old, new) == [("rows inserted", "S!3:3")]


def test_each_output_has_the_edits_that_reach_it():
    new = sales()
    new["S!A6"], new["S!A2"] = 30, 5
    new.delete_rows("S!4:4")
    effects = {effect.cell: (effect.old, effect.new, set(effect.edits)) for effect in xl.diff(sales(), new).effects}
    assert effects == {"S!D7": (4, 5, {"S!A2"}), "T!A1": (117, 103, {"S!A2", "S!A5", "S!4:4"})}


@pytest.mark.parametrize("edit", ["insert_rows", "delete_rows"])
def test_both_sides_have_one_clock_and_the_same_draws(edit):
    old = book_with(A1=list(range(10, 19)), **{"B1:B9": "=A1+RAND()"}, C1="=NOW()")
    getattr(new := old.copy(), edit)("S!4:4")
    new.rename_sheet("S", "R")
    result = xl.diff(old.to_bytes(), new.to_bytes())
    assert (len(result.changes), result.moved) == (2, 0)


def test_another_writer_changes_nothing():
    assert xl.diff(LOAN, openpyxl.load_workbook(LOAN)).same
    assert xl.diff(written(A1="=if(TRUE(),'S'!b1,1.50)"), written(A1="=IF(TRUE,S!B1,1.5)")).same


def test_the_command(tmp_path):
    old, new = (ROOT / "workbooks" / f"budget_v{version}.xlsx" for version in (1, 2))
    assert run("diff", old, old).exit_code == 0
    result = run("diff", old, new, "--json", "--report", report := tmp_path / "report.xlsx")
    assert (result.exit_code, len(json.loads(result.output)["changes"])) == (1, 6)
    assert xl.load(report)["Changes!A5:E5"] == [["formula to value", "Budget!C6", "Mar", "=B4*Price", 25000]]
    assert run("diff", old, tmp_path / "missing.xlsx").exit_code == 2


@needs_shared
@pytest.mark.filterwarnings("ignore")
def test_edits_and_slips_planted_in_real_workbooks(monkeypatch):
    monkeypatch.setattr(sys, "path", [str(ROOT / "benchmarks"), *sys.path])
    from review_trials import EDITS, trials

    rng, small = random.Random(1), [p for p in sorted(SHARED.glob("oracle/real/*.xlsx")) if p.stat().st_size < 30_000]
    outcomes = [each for path in rng.sample(small, 6) for each in trials(path, rng, rng.sample(EDITS, 4))]
    missed = [each for each in outcomes if not each[2]]
    assert len(outcomes) > 50 and len(missed) <= 1, missed


def test_a_check_points_to_diff_when_formulas_differ():
    (new := sales())["S!B2"] = 2
    assert "xlstat diff" in str(xl.check(sales().to_bytes(), new.to_bytes()))
    assert "xlstat diff" not in str(xl.check(sales().to_bytes(), sales().to_bytes()))
