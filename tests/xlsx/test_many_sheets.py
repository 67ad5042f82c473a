"""Small sheets are read and written together, and sheets of data only when something needs them."""

import copy
import pickle
import re

import pytest

import xlstat_py as xl
from tests.packages import MAIN, cell, defined, package, read_back, rows, unzipped, worksheet
from tests.support import inside

DATA = rows(**{f"A{row}": row for row in range(1, 101)}, B100="last").replace('<row r="2"', '<row r="2" hidden="1"')
DAMAGED = DATA.replace("<v>7</v>", "<v>seven</v>")


def shared(formula, first):
    attributes = 't="shared" si="0"'
    return rows(A1=first, A2=first + 1, B1=(0, formula, f'{attributes} ref="B1:B2"'), B2=(0, "", attributes))


def unread(book):
    return [sheet.name for sheet in inside(book).model.sheets if not sheet.is_read]


def test_each_sheet_keeps_its_own_cells_and_shared_formulas():
    hidden = rows(A1=1, A2=2, B2=(0, "SUBTOTAL(109,A1:A2)")).replace('<row r="1"', '<row r="1" hidden="1"')
    array = rows(A2=(0, "One!A1:A2*3", 't="array" ref="A2:A3"'), A3=0)
    sheets = {"One": shared("A1*2", 1), "Bare": '<row r="1"/>', "Two": shared("A1&A1", 5), "H": hidden, "A": array}
    saved = xl.load(package(sheets)).to_bytes()
    assert [read_back(saved, name) for name in sheets] == [
        {"A1": 1, "A2": 2, "B1": 2, "B2": 4},
        {},
        {"A1": 5, "A2": 6, "B1": "55", "B2": "66"},
        {"A1": 1, "A2": 2, "B2": 2},
        {"A2": 3, "A3": 6},
    ]


def test_a_copy_does_not_follow_a_shared_formula_of_another_sheet():
    book = xl.load(package({"One": shared("A1*2", 1), "Two": rows(B2=(9, "", 't="shared" si="0"'))}))
    assert [each.cell for each in book.calculate()] == ["Two!B2"]


def test_copies_in_rows_that_would_meet_stay_apart():
    book = xl.load(package({"One": rows(A1=1, B1=(0, "A1+1")), "Two": rows(A2=5, B2=(0, "A2+1"))}))
    assert (book["One!B1:B2"], book["Two!B1:B2"]) == ([[2], [None]], [[None], [6]])


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('<row r="1"><c r="C1"><v>x</v></c></row>', "sheet 'Two': cell C1"),
        ('<row r="1"><c r="C1" t="s"><v>3</v></c></row>', "sheet 'Two': cell C1"),
        ('<row r="1" q:height="1"/>', "sheet 'Two'.*not well-formed"),
        (cell("A1", 1) + "</row>", "sheet 'Two'.*not well-formed"),
    ],
)
def test_a_damaged_sheet_among_others_is_named(body, message):
    first = f'<worksheet xmlns="{MAIN}" xmlns:q="urn:q"><sheetData><row r="1" q:height="1"/></sheetData></worksheet>'
    with pytest.raises(xl.InputError, match=message):
        xl.load(package({"One": first, "Two": body, "Three": rows(A1=1)}))


def test_one_sheet_cannot_close_the_row_of_another():
    with pytest.raises(xl.InputError, match="sheet 'One'"):
        xl.load(package({"One": '<row r="1">' + cell("A1", 1), "Two": cell("B1", 1) + "</row>"}))


def test_data_is_read_if_a_formula_names_it_and_otherwise_on_first_use():
    formulas = rows(A1=(0, "SUM('It''s'!A:A)"), A2=(0, "SUM(Total)"))
    data = package({"S": formulas, "It's": DATA, "Named": DATA, "Spare": DATA}, tail=defined(Total="Named!$A:$A"))
    book = xl.load(data)
    saved = book.to_bytes()
    assert read_back(saved) == {"A1": 5050, "A2": 5050}
    assert unread(book) == ["Spare"]
    assert unzipped(saved)["xl/worksheets/sheet4.xml"] == worksheet(DATA).encode()
    assert book.evaluate('SUBTOTAL(109,INDIRECT("Spa"&"re!A:A"))&INDIRECT("Spa"&"re!B100")') == "5048last"
    assert unread(book) == []


def test_a_run_of_sheets_reads_those_in_its_middle():
    assert xl.load(package({"S": rows(A1=(0, "SUM(X:Z!A9)")), "X": DATA, "Y": DATA, "Z": DATA}))["S!A1"] == 27


@pytest.mark.parametrize("clone", [copy.copy, lambda book: pickle.loads(pickle.dumps(book))])
def test_a_copy_has_the_sheets_that_were_not_read(clone):
    book = xl.load(package({"S": rows(A1=(0, "1")), "Spare": DATA}))
    other = clone(book)
    other["Spare!A1"] = "mine"
    assert (other["Spare!B100"], other["Spare!A1"], book["Spare!A1"]) == ("last", "mine", 1)
    assert read_back(other.to_bytes(), "Spare")["A100"] == 100


@pytest.mark.parametrize(
    "use",
    [
        lambda book: book["Spare!A1"],
        lambda book: book.set("Spare!A1", 1),
        lambda book: book.calculate(),
        lambda book: book.to_bytes(),
        lambda book: book.copy(),
    ],
)
def test_a_damaged_sheet_is_refused_whenever_it_is_needed(use, tmp_path):
    path = tmp_path / "book.xlsx"
    path.write_bytes(package({"S": rows(A1=(0, 'IFERROR(INDIRECT("Spa"&"re!A1"),0)')), "Spare": DAMAGED}))
    book = xl.load(path)
    for _ in range(2):
        with pytest.raises(xl.InputError, match=f"^{re.escape(str(path))}: .*sheet 'Spare': cell A7: 'seven'"):
            use(book)


def test_damage_after_the_rows_is_refused():
    tail = "<mergeCells>" + '<mergeCell ref="C1:D1"/>' * 100 + "</merged>"
    with pytest.raises(xl.InputError, match=r"sheet1\.xml is not well-formed"):
        xl.load(package(worksheet(rows(A1=1, B1=(0, "A1+1")), tail)))


def test_many_results_that_keep_their_spaces():
    value = '<c r="A{0}" t="str"><f>" x "</f><v xml:space="preserve"{1}> {0} </v></c>'
    body = "".join(f'<row r="{row}">{value.format(row, " " * (row == 5))}</row>' for row in range(1, 41))
    sheet = inside(xl.load(package(body))).model.sheets[0]
    assert sheet.pool.unbox_all(sheet.store.stored[1:]) == [f" {row} " for row in range(1, 41)]
