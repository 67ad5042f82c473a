import io

import pytest
import xlsxwriter

import xlstat_py as xl
from tests.packages import package, rows
from tests.support import DIV0, book_with


def summary(result):
    return [(cause.cell, cause.stored, cause.computed, cause.copies, cause.spoils) for cause in result.root_causes]


def test_it_finds_where_a_difference_starts():
    cells = {f"A{n}": n for n in range(1, 7)}
    cells |= {f"B{n}": (2 * n + (n in (2, 5)), f"A{n}*2") for n in range(1, 7)}
    cells |= {f"C{n}": (2 * n + (n in (2, 5)) + 1, f"B{n}+1") for n in range(1, 7)}
    cells |= {"D1": (50, "SUM(C1:C6)"), "D2": (5, 'INDIRECT("B2")'), "E1": (9, "A1")}
    result = xl.check(package(rows(**cells)))
    assert (result.ok, result.matched, result.differing, result.not_checked, result.stored_by) == (
        False,
        8,
        7,
        0,
        "Excel",
    )
    assert summary(result) == [("S!B2", 5, 4, 2, 4), ("S!E1", 9, 1, 1, 0)]
    assert (result.root_causes[0].formula, result.root_causes[0].inputs) == ("=A2*2", {"S!A2": "2"})


def test_a_second_fault_behind_the_first_is_a_root_cause_too():
    result = xl.check(package(rows(A1=(2, "1"), B1=(100, "A1*2"), C1=(101, "B1+1"))))
    assert summary(result) == [("S!A1", 2, 1, 1, 2), ("S!B1", 100, 4, 1, 1)]


def test_volatile_cells_are_held_and_their_dependents_checked():
    result = xl.check(
        package(rows(A1=(0.25, "RAND()"), B1=(0.5, "A1*2"), C1=(7, "NOW()"), D1=(9, "C1+1"), E1=(None, "1")))
    )
    assert (result.matched, result.not_checked, summary(result)) == (1, 3, [("S!D1", 9, 8, 1, 0)])


def test_a_macro_is_not_checked_and_is_no_pass():
    data = package(rows(A1=(4, "Twice(2)"), B1=(5, "A1+1")))
    result = xl.check(data)
    assert (result.ok, result.matched, result.differing, result.reasons[0].example) == (False, 1, 0, "S!A1")

    def twice(number: float) -> float:
        return 2 * number

    assert xl.check(data, functions=[twice]).matched == 2


def test_tolerances_and_a_drift_that_a_formula_magnifies():
    data = package(rows(A1=(1.0000001, "1"), B1=(100, "(A1-1)*1E9")))
    assert [(cause.cell, "magnifies" in cause.note) for cause in xl.check(data).root_causes] == [("S!B1", True)]
    assert [cause.cell for cause in xl.check(data, rel=1e-9).root_causes] == ["S!A1"]


def test_a_spill_of_another_size():
    cells = rows(A1=(1, "_xlfn.SEQUENCE(1)", 't="array" ref="A1:A2"'), A2=2).replace('r="A1"', 'r="A1" cm="1"')
    (cause,) = xl.check(package(cells)).root_causes
    assert cause.note == "it spills over A1, and the file has A1:A2"


def test_against_another_copy():
    ours = package(rows(A1=1, A2="x", B1=(None, "A1*2"), B2=(None, 'A2&"y"')))
    result = xl.check(ours, package(rows(A1=3, A2="x", B1=(6, "A1*2"), B2=("xy", 'A2&"y"'))))
    assert (result.matched, summary(result)) == (1, [("S!A1", 3, 1, 1, 1)])


def test_our_own_results_are_never_called_excels():
    result = xl.check(xl.load(package(rows(A1=(2, "1+1")))).to_bytes())
    assert (result.ok, result.stored_by) == (True, "xlstat")
    assert "not Excel's" in str(result)


@pytest.mark.parametrize("value", [0, 2])
def test_a_library_that_calls_itself_excel(value):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as written:
        written.add_worksheet().write_formula("A1", "=1+1", None, value)
    if value:
        assert xl.check(data.getvalue()).stored_by == "an unknown program"
    else:
        with pytest.raises(xl.InputError, match="no stored results"):
            xl.check(data.getvalue())


@pytest.mark.parametrize("cells", [rows(A1=(None, "1+1")), rows(A1=1)])
def test_no_stored_results_is_no_pass(cells):
    with pytest.raises(xl.InputError, match="no stored results"):
        xl.check(package(cells))


def test_explain_folds_ranges_and_finds_where_an_error_began():
    book = book_with(A1=[1, 2, 0, 4, 5], D1="=C1+OFFSET(A1,1,0)", C1="=SUM(B1:B5)")
    book["B1:B5"] = "=20/A1"
    explanation = book.explain("D1")
    assert (explanation.value, explanation.error_origin) == (DIV0, "S!B3")
    assert str(explanation).splitlines()[:4] == [
        "S!D1 = #DIV/0!   =C1+OFFSET(A1,1,0)",
        "|- S!C1 = #DIV/0!   =SUM(B1:B5)",
        "|  `- S!B1:B5 = {20, 10, #DIV/0!, 5, ...} (5 values)   (5 formulas)",
        "`- S!A2 = 2",
    ]
    assert book.explain("A4", dependents=True).dependents == ["S!B4", "S!C1", "S!D1"]


def test_a_fault_early_in_a_long_recurrence_spoils_the_rest():
    cells = {f"A{n}": (n + (n >= 10), f"A{n - 1}+1") for n in range(2, 20001)}
    (cause,) = xl.check(package(rows(A1=1, **cells))).root_causes
    assert (cause.cell, cause.spoils, cause.spoils_more) == ("S!A10", 19990, False)


def test_the_search_for_causes_is_bounded():
    result = xl.check(package(rows(**{f"A{n}": (-1, f"{n}+0") for n in range(1, 701)})))
    assert (result.differing, len(result.root_causes), result.more_causes) == (700, 500, True)
