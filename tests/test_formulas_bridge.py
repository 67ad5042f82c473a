"""Our statistics inside the `formulas` evaluator, and its results for a workbook."""

import re
from pathlib import Path

import formulas
import openpyxl
import pytest

import xlstat_py as xl
from tests.support import DIV0, NA, NUM, REF, VALUE, same
from xlstat_py.review.formulas_bridge import results_from_formulas

CASES = {
    "=AVERAGE(A1:A5)": 4,
    '=AVERAGE(3,"8",TRUE)': 4,
    "=AVERAGE(A2,1)": 1,
    '=AVERAGE(A2&"",1)': 3,
    '=AVERAGE("x")': VALUE,
    "=AVERAGE(A2)": DIV0,
    "=AVERAGE(1,NA())": NA,
    '=AVERAGE({1,"5",3})': 2,
    "=VAR(A1:A5)": 4,
    "=VARP(A1:A5)": 8 / 3,
    "=_xlfn.STDEV.S(A1:A5)": 2,
    "=STDEVP(1,3)": 1,
    "=COVAR(A1:A5,B1:B5)": 4,
    "=_xlfn.COVARIANCE.P(A1:A5,B1:B4)": NA,
    "=CORREL(A1:A5,B1:B5)": (27 / 28) ** 0.5,
    "=STEYX(B1:B5,A1:A5)": (2 / 3) ** 0.5,
    "=STANDARDIZE(A2,1,2)": 2,
    "=STANDARDIZE(1,1,0)": NUM,
    "=SUM(STANDARDIZE(B1:B2,1,2))": 4,
}


def saved(path, rows, title="Sheet"):
    book = openpyxl.Workbook()
    book.active.title = title
    for row in rows:
        book.active.append(row)
    book.save(path)
    return str(path)


def test_statistics_follow_excel(tmp_path, capfd):
    rows = [[2, 1], ["5", 9], [4, 5], [True, 9], [6, 7], list(CASES)]
    results = results_from_formulas(saved(tmp_path / "a.xlsx", rows, "My Data"))
    assert len(results) == len(CASES)
    for col, (formula, expected) in enumerate(CASES.items()):
        assert same(results["my data", 5, col], expected), formula
    assert capfd.readouterr() == ("", "")


def test_context_manager_restores_the_table():
    before = dict(formulas.get_functions())
    with xl.register_in_formulas():
        during = dict(formulas.get_functions())
    changed = {key for key in during if during[key] is not before.get(key)}
    assert {"STDEV", "STDEV.S", "_XLFN.STDEV.S", "COVAR", "_XLFN.COVARIANCE.P", "PEARSON"} <= changed
    assert formulas.get_functions() == before


def test_plain_call_stays_in_force(monkeypatch):
    table = dict(formulas.get_functions())
    monkeypatch.setattr(formulas, "get_functions", lambda: table)
    xl.register_in_formulas()
    assert table["AVERAGE"](3, "8", True) == 4


def test_no_other_workbook_is_opened(tmp_path, monkeypatch):
    saved(tmp_path / "other.xlsx", [[42]])
    monkeypatch.chdir(tmp_path)
    row = ["='[other.xlsx]Sheet'!A1", f"='{tmp_path}/[other.xlsx]Sheet'!A1", "=Missing!A1", "=1+E9"]
    results = results_from_formulas(saved(tmp_path / "a.xlsx", [row]))
    assert [results["sheet", 0, col] for col in range(4)] == [REF, REF, REF, 1]


def test_failures_name_the_file_and_the_cause(tmp_path):
    (tmp_path / "text.xlsx").write_text("hello")
    saved(tmp_path / "broken.xlsx", [["=SUM(1,"]])
    for name, cause in {"text": "not an .xlsx", "none": "no such file", "broken": "formulas cannot calculate"}.items():
        with pytest.raises(xl.InputError, match=f"{name}.xlsx: .*{cause}"):
            results_from_formulas(str(tmp_path / f"{name}.xlsx"))


def test_documented_example(capsys):
    page = (Path(__file__).parents[1] / "docs" / "formulas.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})
    assert capsys.readouterr().out == "3.0\n"
