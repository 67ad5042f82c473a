import pytest

import xlstat_py as xl
from tests.editing.samples import everything, found, opened
from tests.packages import unzipped
from tests.support import REF, audit_findings


def test_renaming():
    book = everything()
    book.rename_sheet("plan", "Bob's 2027")
    assert book.formulas("'My view'!A1:A4") == {
        "'My view'!A1": "='Bob''s 2027'!B6",
        "'My view'!A2": "='Bob''s 2027'!B4",
        "'My view'!A3": "=SUM('Bob''s 2027'!B:B)",
        "'My view'!A4": "=SUM('Bob''s 2027:Data'!B2)",
    }
    saved = unzipped(book.to_bytes())
    assert [name for name, content in saved.items() if b"Plan!" in content] == []
    assert xl.load(book.to_bytes())["'My view'!A5"] == 140


def test_deleting():
    book = everything()
    book.delete_sheet("Plan")
    assert list(book.formulas("'My view'!A1:A4").values()) == [
        "=#REF!",
        "=#REF!",
        "=SUM(#REF!)",
        "=SUM('My view:Data'!B2)",
    ]
    assert (book.names, book["'My view'!A5"]) == ({"Quantities": "=#REF!"}, REF)
    book.delete_sheet("Data")
    assert (book.formula("C1"), book.tables, opened(book).sheetnames) == ("=SUM(#REF!)", {}, ["My view"])
    assert not [name for name in unzipped(book.to_bytes()) if "chart" in name or "table" in name or "comment" in name]
    assert not audit_findings(book.to_bytes())
    with pytest.raises(xl.InputError, match="at least one visible"):
        book.delete_sheet("My view")


def test_a_copy_has_its_own_charts_tables_and_names():
    book = everything()
    book.copy_sheet("Plan", "Feb")
    book.copy_sheet("Data", "More")
    book["Feb!B2"], book["More!B2"] = 1020, 101
    assert (book["Feb!B6"], book["Plan!B6"], book["More!D5"], book["Data!D5"]) == (1140, 140, 1060, 60)
    assert (book.tables["Sales_2"], book.names["Feb!Quantities"]) == ("More!A1:D5", "=Feb!$B$2:$B$5")
    assert found(book, "charts/chart2.xml", r"<c:f>([^<]*)") == ["Feb!$A$2:$A$5", "Feb!$B$2:$B$5"]
    assert "1020" in found(book, "charts/chart2.xml", "<c:v>([^<]*)") and "1020" not in found(
        book, "charts/chart1.xml", "<c:v>([^<]*)"
    )
    copy = opened(book)["Feb"]
    assert (copy["B4"].comment.text, copy["A8"].value[1].font.b, copy.print_area) == ("a note", True, "'Feb'!$A$1:$C$6")
    assert not copy.sheet_view.tabSelected
    assert {text for _, text in audit_findings(book.to_bytes())} <= {
        text for _, text in audit_findings(everything().to_bytes())
    }


@pytest.mark.parametrize(("name", "cause"), [("data", "already a sheet"), ("a/b", "1 to 31")])
def test_a_bad_name_is_refused(name, cause):
    for edit in (everything().rename_sheet, everything().copy_sheet):
        with pytest.raises(xl.InputError, match=cause):
            edit("Plan", name)
