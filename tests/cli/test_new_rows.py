from datetime import date

import pytest
from click.testing import CliRunner

import xlstat_py
from xlstat_py.cli import commands


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    book = xlstat_py.Workbook()
    book.add_sheet("Sheet1")
    book["Sheet1!A1:E2"] = [["Code", "Day", "Amount", "Paid", "Note"], ["0071", date(2027, 1, 5), 10, True, None]]
    book.add_table("Sheet1!A1:E2", name="Orders")
    book.set("Sheet1!G1", "=SUM(Orders[Amount])", formulas=True)
    book.save("in.xlsx")

    def run(text, *options, how="--replace"):
        (tmp_path / "new.csv").write_text(text)
        return CliRunner().invoke(commands, ["recalc", "in.xlsx", "-o", "out.xlsx", how, "Orders=new.csv", *options])

    return run


@pytest.mark.parametrize(
    "text",
    [
        "Code,Day,Amount,Paid\n0072,2027-03-14,1.5,TRUE\n9,2027-03-02,2,false\n",
        "Orders of March\n\npaid;AMOUNT;day;code\nTRUE;1,5;14.03.2027;0072\n\nFALSE;2;02.03.2027;9\n",
        "Code\tDay\tAmount\tPaid\n0072\t3/14/2027\t1.5\ttrue\n9\t3/2/2027\t2\tfalse\n",
    ],
)
def test_each_column_takes_the_type_of_its_cells(run, text):
    assert run(text).exit_code == 0
    book = xlstat_py.load("out.xlsx")
    assert book["Sheet1!A2:D3"] == [["0072", date(2027, 3, 14), 1.5, True], ["9", date(2027, 3, 2), 2, False]]
    assert book["Sheet1!G1"] == 3.5


def test_a_header_alone_leaves_no_rows(run):
    assert run("Code,Day,Amount\n").exit_code == 0
    assert xlstat_py.load("out.xlsx")["Sheet1!A2:C2"] == [[None, None, None]]


def test_append_keeps_the_old_rows_and_set_comes_last(run):
    assert run("Amount\n1\n2\n", "--set", "Sheet1!C4=5", how="--append").exit_code == 0
    assert xlstat_py.load("out.xlsx")["Sheet1!G1"] == 16


@pytest.mark.parametrize(
    ("notes", "stored"),
    [
        (["=1+1", "Mar-1"], None),
        (["007", "012"], None),
        (["1234567890123456789", "1234567890123456780"], None),
        (["2027-03-14", "2027-03-15"], [date(2027, 3, 14), date(2027, 3, 15)]),
    ],
)
def test_an_empty_column_loses_nothing(run, notes, stored):
    assert run("Amount,Note\n" + "".join(f"1,{note}\n" for note in notes)).exit_code == 0
    assert [row[0] for row in xlstat_py.load("out.xlsx")["Sheet1!E2:E3"]] == (stored or notes)


@pytest.mark.parametrize(
    ("text", "cause"), [("Day,Amount\n2/3/2027,1\n", "--day-first"), ("Code,Amont\na,1\n", "no column 'Amont'")]
)
def test_what_is_doubtful_is_refused(run, tmp_path, text, cause):
    result = run(text)
    assert result.exit_code == 2
    assert "in.xlsx" in result.stderr and cause in result.stderr
    assert not (tmp_path / "out.xlsx").exists()
