"""The limit on a whole workbook's work and memory. A small limit keeps the tests quick."""

import pytest

import xlstat_py as xl
from tests.packages import defined, package, rows
from tests.support import run

SMALL = 0.01
RECURSION = defined(Away="_xlfn.LAMBDA(_xlpm.n,Away(_xlpm.n+1))")
COSTLY = {
    "recursion": {f"A{row}": (None, f"Away({row})") for row in range(1, 20)},
    "indirect": {"A1": (None, 'SUMPRODUCT(N(INDIRECT("B"&ROW(1:100000))))')},
    "reduce": {"A1": (None, "_xlfn.REDUCE(0,_xlfn.SEQUENCE(1E5),_xlfn.LAMBDA(_xlpm.a,_xlpm.b,_xlpm.a+_xlpm.b))")},
    "text": {"A1": (None, 'SUMPRODUCT(LEN(REPT("x",30000)&ROW(1:1000)))')},
    "temporaries": {f"A{row}": (None, f"SUM(_xlfn.SEQUENCE(200000,1,{row}))") for row in range(1, 200)},
    "array": {"A1": (None, "1", 't="array" ref="A1:C100000"')},
    "data table": {"B1": (None, "D1"), "B2": (None, "", 't="dataTable" ref="B2:B200000" r1="D1"')},
}


@pytest.mark.parametrize("kind", COSTLY)
def test_a_refusal_names_the_file_the_cell_and_the_option(kind):
    with pytest.raises(xl.InputError, match=r"a\.xlsx: .*[AB]\d+.*--limit 0\.1"):
        xl.load(package(rows(**COSTLY[kind]), tail=RECURSION), limit=SMALL, name="a.xlsx").calculate()


def test_iteration_counts():
    data = package(rows(A1=(0, "A1+1")), tail='<calcPr iterate="1" iterateCount="30000"/>')
    with pytest.raises(xl.InputError, match="S!A1"):
        xl.load(data, limit=SMALL).calculate()


def test_a_huge_spill_is_refused_by_default_and_the_workbook_stays_usable():
    book = xl.Workbook()
    book.add_sheet("S")
    book["S!A1"], book["S!B1"] = 50, "=SEQUENCE(1000000,A1)"
    with pytest.raises(xl.InputError, match=r"S!B1: .* memory"):
        book.to_bytes()
    book["S!B1"] = "=SEQUENCE(2,1,A1)"
    assert book["S!B2"] == 51


def test_each_call_and_each_scenario_starts_afresh():
    book = xl.load(package(rows(A1=0, B1=(None, "ROWS(_xlfn.SEQUENCE(200000))+A1"))), limit=SMALL)
    for value in range(100):
        book["S!A1"] = value
        assert book["S!B1"] == 200_000 + value
    book["S!C1"] = "=SEQUENCE(1+MOD(A1,2))"
    assert book.sweep({"S!A1": range(100)}, ["S!B1"])["S!B1"][-1] == 200_099


def test_the_limit_grows_with_the_cells_held():
    book = xl.load(package(rows(**COSTLY["temporaries"])), limit=SMALL)
    book["S!C1:C300000"] = 1
    assert book["S!A1:A199"][0] == [200_000 * 200_001 / 2]


def test_a_folder_run_goes_on_and_the_option_raises_the_limit(tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.xlsx").write_bytes(package(rows(**COSTLY["temporaries"])))
    (folder / "b.xlsx").write_bytes(package(rows(A1=(None, "1+1"))))
    result = run("recalc", folder, "--out-dir", tmp_path / "out", "--limit", SMALL, "--jobs", 1)
    assert (result.exit_code, [path.name for path in (tmp_path / "out").iterdir()]) == (2, ["b.xlsx"])
    assert "a.xlsx: S!A" in result.stderr
    assert run("recalc", folder, "--out-dir", tmp_path / "out", "--jobs", 1).exit_code == 0
