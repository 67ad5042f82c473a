import json
import os
import subprocess
import sys
from datetime import datetime
from types import SimpleNamespace

import openpyxl
import pytest

from tests.packages import package, read_back, rows, zipped
from tests.support import LOAN, ROOT, run
from xlstat_py.cli import commands, parallel

GOOD = package(rows(A1=1, B1=(2, "A1*2")))
OLD_OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "good.xlsx").write_bytes(GOOD)
    return tmp_path


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("5%", 0.05),
        ("true", True),
        ("'007", "007"),
        ("a=b", "a=b"),
        ("=1+1", 2),
        ("2024-01-01", datetime(2024, 1, 1)),
        ("", None),
    ],
)
def test_set_reads_values_as_excel_does(folder, typed, value):
    assert run("recalc", "good.xlsx", "-o", "out.xlsx", "--set", f"S!A1={typed}").exit_code == 0
    assert read_back((folder / "out.xlsx").read_bytes()).get("A1") == value


@pytest.mark.parametrize("command", [["recalc", "-o", "out.xlsx"], ["check"]])
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (GOOD[:-40], "truncated"),
        (OLD_OFFICE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (OLD_OFFICE, ".xls"),
        (b"a,b\n1,2\n", "not an .xlsx workbook"),
        (zipped({"word/document.xml": "<a/>"}), "not an .xlsx workbook"),
    ],
    ids=["missing", "empty", "truncated", "encrypted", "xls", "text", "other zip"],
)
def test_a_bad_file_gets_one_line_and_no_output(folder, command, content, cause):
    if content is not None:
        (folder / "bad.xlsx").write_bytes(content)
    result = run(*command, "bad.xlsx")
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, result.stdout, "bad.xlsx" in line, cause in line) == (2, "", True, True)
    assert not (folder / "out.xlsx").exists()


def test_a_cell_that_cannot_be_calculated_is_named(folder):
    (folder / "macro.xlsx").write_bytes(package(rows(A1=1, B1=(7, "Net.Price(A1)"), C1=(0, "A1+1"))))
    result = run("recalc", "macro.xlsx", "--in-place")
    assert (result.exit_code, "S!B1" in result.stderr, "Net.Price" in result.stderr) == (1, True, True)
    assert read_back((folder / "macro.xlsx").read_bytes()) == {"A1": 1, "B1": 7, "C1": 2}
    (folder / "mine.py").write_text(
        "from math import sqrt\ndef net_price(gross: float) -> float:\n    return gross / 4\n"
    )
    assert run("recalc", "macro.xlsx", "--in-place", "--functions", "mine.py").exit_code == 0
    assert read_back((folder / "macro.xlsx").read_bytes())["B1"] == 0.25


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_folder_goes_on_past_a_bad_file(folder, jobs):
    (folder / "in" / "deep").mkdir(parents=True)
    for name, content in {"a.xlsx": GOOD, "bad.xlsx": b"no", "~$a.xlsx": b"lock", "deep/a.xlsx": GOOD}.items():
        (folder / "in" / name).write_bytes(content)
    result = run("recalc", "in", "--out-dir", "out", "--jobs", jobs, "--json")
    assert (result.exit_code, ["error" in record for record in json.loads(result.stdout)]) == (2, [False, True, False])
    assert sorted(path.relative_to(folder).as_posix() for path in folder.glob("out/**/*.xlsx")) == [
        "out/a.xlsx",
        "out/deep/a.xlsx",
    ]
    result = run("recalc", "in/a.xlsx", "in/deep/a.xlsx", "--out-dir", "flat")
    assert (result.exit_code, "would overwrite" in result.stderr, (folder / "flat").exists()) == (2, True, False)


def test_a_dead_worker_does_not_stop_the_rest(folder):
    (folder / "fatal.xlsx").write_bytes(package(rows(A1=(0, "Die()"))))
    (folder / "mine.py").write_text("import os\ndef die():\n    os._exit(1)\n")
    result = run("recalc", "fatal.xlsx", "good.xlsx", "--out-dir", "out", "--jobs", 2, "--functions", "mine.py")
    assert (result.exit_code, os.listdir("out")) == (2, ["good.xlsx"])
    assert "fatal.xlsx: its worker process died" in result.stderr


def test_check_and_its_report(folder):
    (folder / "wrong.xlsx").write_bytes(package(rows(A1="=1+1", B1=("x", "A1"))))
    assert run("check", "good.xlsx").exit_code == 0
    result = run("check", "wrong.xlsx", "--report", "report.xlsx", "--json")
    assert (result.exit_code, json.loads(result.stdout)["root_causes"][0]["cell"]) == (1, "S!B1")
    row = openpyxl.load_workbook("report.xlsx")["Root causes"][2]
    assert [(cell.value, cell.data_type) for cell in row[2:5]] == [("=A1", "s"), ("x", "s"), ("=1+1", "s")]
    assert run("check", "wrong.xlsx", "--report", "wrong.xlsx").exit_code == 2


def test_a_second_opinion():
    result = run("check", "good.xlsx", "--engine", "formulas", "--json")
    assert (result.exit_code, json.loads(result.stdout)["matched"]) == (0, 1)


@pytest.mark.parametrize(
    ("args", "status", "output"),
    [
        (["=STDEV(1,3)^2"], 0, "2\n"),
        (["-2^2"], 0, "4\n"),
        (['={1,"a";TRUE,#N/A}'], 0, "1\ta\nTRUE\t#N/A\n"),
        (["B1+1", "--book", "good.xlsx", "--set", "A1=5"], 0, "11\n"),
        (["=1+"], 2, ""),
        (["=Macro()"], 1, "#NAME?\n"),
    ],
)
def test_eval(args, status, output):
    result = run("eval", *args)
    assert (result.exit_code, result.stdout) == (status, output)


def test_sweep_writes_text_as_text(folder):
    (folder / "echo.xlsx").write_bytes(package(rows(A1=1, A2=1, B1=(0, "A1*2"), B2=(0, "A2"))))
    (folder / "in.csv").write_text("S!A1;S!A2\n1,5;=cmd()\n2,25;ok\n")
    assert run("sweep", "echo.xlsx", "--inputs", "in.csv", "--outputs", "S!B1:B2", "-o", "out.csv").exit_code == 0
    assert (folder / "out.csv").read_text().splitlines() == [
        "S!A1,S!A2,S!B1,S!B2",
        "1.5,'=cmd(),3,'=cmd()",
        "2.25,ok,4.5,ok",
    ]
    run("sweep", "echo.xlsx", "--inputs", "in.csv", "--outputs", "S!B1,S!B2", "-o", "out.xlsx")
    assert read_back((folder / "out.xlsx").read_bytes(), "Sweep")["D2"] == "=cmd()"


@pytest.mark.parametrize(
    ("table", "status", "message"),
    [
        ("Case,Rate\nlow,0.01\nhigh,0.09\n", 0, "'Case' is only copied"),
        ("Rate,Extra\n0.01,1\nn/a,2\n0.03,3\n", 2, "row 3 has no number for Rate"),
        ("Rtae\n0.01\n0.02\n", 2, "did you mean 'Rate'"),
    ],
)
def test_sweep_never_guesses_at_its_inputs(folder, table, status, message):
    (folder / "in.csv").write_text(table)
    result = run("sweep", LOAN, "--inputs", "in.csv", "--outputs", "Payment", "-o", "out.csv")
    assert (result.exit_code, message in result.stderr, (folder / "out.csv").exists()) == (status, True, not status)


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["recalc", LOAN, "-o", "out.xlsx", "--set", "Rate=3,5%"], "'3,5%' is no number"),
        (["recalc", LOAN, "-o", "out.xlsx", "--set", "Rate=31.01.2027"], "write 1234.5 or 2027-01-31"),
        (["recalc", LOAN, "-o", "out.json"], "would not open"),
        (["check", LOAN, "--report", "out.csv"], "is an .xlsx file"),
        (["sweep", LOAN, "--inputs", LOAN.with_name("rates.csv"), "--outputs", "", "-o", "out.csv"], "--outputs needs"),
    ],
)
def test_a_slip_is_named_and_nothing_is_written(folder, args, message):
    result = run(*args)
    assert (result.exit_code, message in result.stderr, list(folder.glob("out.*"))) == (2, True, [])


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_under_standard_output():
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "xlstat_py", "functions"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, cwd=ROOT)
    assert (result.returncode, result.stderr) == (2, "xlstat: the output: no space left on device\n")


def test_solve_and_explain():
    assert json.loads(run("solve", "good.xlsx", "B1=9", "--by", "A1", "--json").stdout)["value"] == 4.5
    assert run("solve", LOAN, "Months=500", "--by", "Extra", "--between", 0, 100).exit_code == 1
    assert run("explain", "good.xlsx", "B1").stdout == "S!B1 = 2   =A1*2\n`- S!A1 = 1\n"


@pytest.mark.parametrize("name", commands.list_commands(None))
def test_each_help_has_an_example(name):
    assert f"  xlstat {name} " in run(name, "--help").stdout.partition("Example")[2]


def test_the_reference_page_is_the_registrys():
    assert run("functions", "--markdown").stdout == (ROOT / "docs" / "functions.md").read_text("utf-8")
    assert run("functions", "stdev").stdout.startswith("STDEV(")


def test_chinese_on_a_legacy_console():
    command = [sys.executable, "-m", "xlstat_py", "eval", '="均值"']
    result = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, cwd=ROOT)
    assert (result.returncode, result.stdout.strip()) == (0, rb"\u5747\u503c")


def test_a_folder_run_names_the_workbooks_that_it_passes_over(folder):
    (folder / "old.XLS").write_bytes(OLD_OFFICE)
    (folder / "notes.txt").write_text("no workbook")
    result = run("check", ".")
    assert "old.XLS: passed over; save it as .xlsx" in result.stderr
    assert "notes" not in result.output
    assert "good.xlsx" in result.stdout


def test_on_windows_only_patterns_of_files_are_expanded(folder):
    script = """if True:
        import os, sys, types, click.core, xlstat_py.cli
        click.core.os = types.SimpleNamespace(**{**vars(os), "name": "nt"})
        xlstat_py.cli.main()
    """
    args = ["recalc", "g*.xlsx", "-o", "out.xlsx", "--set", "$OS$1=5", "--set", "A1==$OS$1"]
    subprocess.run([sys.executable, "-c", script, *args], env=os.environ | {"OS": "NT", "PYTHONPATH": str(ROOT)})
    assert read_back((folder / "out.xlsx").read_bytes())["B1"] == 10


def test_windows_gets_at_most_61_workers(monkeypatch):
    monkeypatch.setattr(parallel, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(parallel, "_in_processes", lambda work, tasks, jobs: jobs)
    assert parallel.run_tasks(str, range(200), 200, 128, None) == 61
