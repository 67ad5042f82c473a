"""The report's sheets among a user's own."""

import ast
import io
import json
import re
from pathlib import Path
from string import Formatter
from typing import get_type_hints, is_typeddict

import openpyxl
import pytest
import xlsxwriter

import xlstat_py as xl
from tests.packages import package, rows, unzipped, zipped
from tests.reports.public_data import election
from tests.support import SHARED, audit_findings, needs_shared, run
from xlstat_py import reports
from xlstat_py.reports import draft, labels
from xlstat_py.reports.composition import NAMES, PARTS
from xlstat_py.reports.labels import catalogue

TOWNS = Path(__file__).resolve().parents[2] / "workbooks" / "towns.xlsx"
EVERYTHING = {"by": "party", "y": "age", "rotate": True, "keep": 2, "scale": "B:D", "clusters": 2, "spare": 1}
SPEAKERS = ("say", "live", "find", "warn", "Note", "Identity")
CSV = "name,x,y,z\na,1,2,7\nb,2,5,1\nc,4,4,2\nd,7,9,5\ne,8,8,9\n"


@pytest.fixture(scope="module")
def users():
    """With a table, a chart, local names, and a sheet and a name that the report would like to use."""
    book = xlsxwriter.Workbook(data := io.BytesIO())
    own, sheet = book.add_worksheet("Summary"), book.add_worksheet("Bob's data")
    own.write("A1", "Mine", book.add_format({"bold": True, "num_format": "0.0 \\k\\g"}))
    header, *lines = [line.split(",") for line in CSV.split()]
    body = [[name, *map(float, numbers)] for name, *numbers in lines]
    sheet.add_table("B3:E8", {"data": body, "columns": [{"header": name} for name in header]})
    chart = book.add_chart({"type": "line"})
    chart.add_series({"values": ["Bob's data", 3, 2, 7, 2]})
    sheet.insert_chart("G3", chart)
    book.define_name("PCA_Scores", "=Summary!$A$1")
    book.define_name("'Bob''s data'!Local", "='Bob''s data'!$C$4")
    book.close()
    return data.getvalue()


def test_a_workbook_keeps_all_that_it_had(users):
    result = xl.report(users, only="summary,pca")
    before, after = unzipped(users), unzipped(result.data)
    lists = {
        "[Content_Types].xml",
        "xl/workbook.xml",
        "xl/_rels/workbook.xml.rels",
        "xl/styles.xml",
        "xl/worksheets/sheet1.xml",  # It is no longer the selected one.
    }
    assert {name for name in before if before[name] != after[name]} == lists
    assert not audit_findings(result.data)
    book = xl.load(result.data)
    assert book.sheet_names[:4] == ["Summary", "Bob's data", "Report", "Summary (2)"]
    assert book["PCA_Scores"] == "Mine"
    book["Bob's data!C4"] = 6
    assert book["Summary (2)!B6"] == pytest.approx(27 / 5)
    own = openpyxl.load_workbook(io.BytesIO(result.data))["Summary"]["A1"]
    assert (own.font.b, own.number_format) == (True, "0.0 \\k\\g")


def test_running_again_replaces_only_our_sheets(users):
    first = xl.report(users).data
    assert unzipped(xl.report(first).data).keys() == unzipped(first).keys()
    assert unzipped(xl.report(first).data)["xl/styles.xml"] == unzipped(first)["xl/styles.xml"]
    book = xl.load(first)
    book.add_sheet("Later")
    parts = unzipped(book.to_bytes())
    local = f'<definedName name="Here" localSheetId="{len(book.sheet_names) - 1}">Later!$A$1</definedName>'
    parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace(b"</definedNames>", f"{local}</definedNames>".encode())
    second = xl.report(zipped(parts), only="summary", lang="zh").data
    book = openpyxl.load_workbook(io.BytesIO(second))
    shown = [sheet.title for sheet in book if sheet.sheet_state == "visible"]
    assert (shown, book.active.title) == (["Summary", "Bob's data", "Later", "报告", "描述统计"], "报告")
    assert [list(book[name].defined_names) for name in ("Bob's data", "Later")] == [["Local"], ["Here"]]
    assert [name for name in book.defined_names if name in NAMES] == ["PCA_Scores"]
    assert len([name for name in unzipped(second) if "charts/" in name]) == 1 + 4  # Histograms, and the first again.
    assert not audit_findings(second)


def test_a_workbook_without_styles_or_strings():
    result = xl.report(package(rows(A1="x", B1="y", A2=1, B2=2, A3=2, B3=5, A4=4, B4=4)))
    assert result.ok
    assert openpyxl.load_workbook(io.BytesIO(result.data))["Summary"]["B3"].font.b


@needs_shared
@pytest.mark.parametrize("kind", ["charts/", "pivotTables/", "tables/"])
def test_the_audit_finds_nothing_new_in_real_workbooks(kind):
    for path in sorted(SHARED.glob("oracle/*/*.xlsx"), key=lambda path: path.stat().st_size):
        data = path.read_bytes()
        if any(kind in name for name in unzipped(data)):
            try:
                result = xl.report(data)
            except xl.InputError:
                continue
            assert audit_findings(result.data) <= audit_findings(data)
            return
    pytest.fail("no such workbook has a table of data")


@pytest.mark.parametrize(("lang", "more"), [("en", {}), ("zh", {"y": "vote", "by": "vote"})])
def test_a_report_is_valid_and_uses_only_the_functions_of_excel_2010(lang, more, monkeypatch):
    asked = set()
    monkeypatch.setattr(draft, "translate", lambda text, lang: asked.add(text) or labels.translate(text, lang))
    result = xl.report(election(944)[::40], exclude="TVnews", lang=lang, **EVERYTHING | more)
    assert result.ok
    assert not audit_findings(result.data)
    assert set(re.findall(rb"_xlfn\.([\w.]+)", b"".join(unzipped(result.data).values()))) == {
        b"COVARIANCE.S",
        b"RANK.AVG",
    }
    others = {"Regression_Coefficients", "Regression_StdErrors"} if more else {"Logistic_Coefficients"}
    assert set(NAMES) - set(openpyxl.load_workbook(io.BytesIO(result.data), read_only=True).defined_names) == others
    assert not asked - set(catalogue("zh"))
    for part, figures in get_type_hints(type(result)).items():
        assert not is_typeddict(figures) or set(getattr(result, part)) <= set(figures.__annotations__), part


@pytest.mark.parametrize("part", PARTS)
def test_each_part_stands_alone(part):
    result = xl.report(election(20), only=[part], **EVERYTHING)
    assert result.ok
    assert getattr(result, part)
    assert bool(result.regression) == (part == "regression")


def test_every_phrase_has_its_chinese():
    phrases = set()
    for path in Path(reports.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and ast.unparse(node.func).split(".")[-1] in SPEAKERS:
                phrases |= {arg.value for arg in node.args[:1] if isinstance(arg, ast.Constant)}
    assert len(phrases) > 100
    assert not phrases - set(catalogue("zh"))
    for pair in catalogue("zh").items():
        english, chinese = ({field for _, field, *_ in Formatter().parse(text) if field} for text in pair)
        assert english == chinese, pair


def test_the_command(tmp_path):
    table = tmp_path / "t.csv"
    table.write_text(CSV)
    done = run("report", table, "--columns", "x,D", "--y", "y")
    assert done.exit_code == 0
    assert re.search(r"Finding +y = .* × x .* × z", done.stdout)
    assert xl.load(tmp_path / "t-report.xlsx")["Checks_Passed"] is True
    figures = json.loads(run("report", TOWNS, "-o", tmp_path / "towns.xlsx", "--json").stdout)
    assert (figures["range"], figures["labels"], figures["checks"]["passed"]) == ("Towns!A1:I33", "Town", True)
    assert sum(figures["pca"]["eigenvalues"]) == pytest.approx(8)
    assert figures["correlation"]["p_values"][0][0] is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--y", "zz"], "did you mean 'z'"),
        (["--columns", "name"], "'name' has no numbers"),
        (["--only", "regression"], "needs --y"),
        (["--keep", "most"], "--keep takes"),
        (["--keep", "4"], "this report has 3"),
        (["--clusters", "1"], "from 2 to 20"),
        (["--scale", "x"], "two items or more"),
        (["--y", "name"], "numbers or two values"),
        (["--exclude", "B:Z"], "no column of numbers"),
        (["--only", "pie"], "no part 'pie'"),
        (["--range", "A1:D2"], "fewer than two rows"),
        (["-o", "t.csv"], "overwrite its data"),
        (["-o", "t.xlsm"], "would not open under this name"),
    ],
)
def test_bad_usage_writes_nothing(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text(CSV)
    done = run("report", "t.csv", *options)
    assert (done.exit_code, message in done.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == [CSV]


@pytest.mark.parametrize("formula", ["=PCA!B6", "=SUM(PCA_Eigenvalues)"])
def test_running_again_refuses_to_drop_what_the_user_reads(formula, tmp_path):
    book = xl.load(xl.report(CSV.encode()).data)
    book["Data!H1"] = formula
    with pytest.raises(xl.InputError, match=r"Data!H1 reads PCA"):
        xl.report(book, tmp_path / "out.xlsx", only="summary", range="Data!A1:D6")
    assert not list(tmp_path.iterdir())
    assert xl.load(xl.report(book, range="Data!A1:D6").data)["Data!H1"] == book["Data!H1"]


def test_no_name_is_one_that_office_reserves():
    names = re.findall(
        r'definedName name="([^"]*)"', unzipped(xl.report(CSV.encode()).data)["xl/workbook.xml"].decode()
    )
    assert {name for name in names if name.lower().startswith("_xl")} == {"_xlnm.Print_Titles", "_xlnm.Print_Area"}


@needs_shared
def test_a_report_of_the_first_release_is_replaced():
    old = SHARED / "released" / "towns-report.xlsx"
    result = xl.report(old, only="summary")
    assert xl.load(result.data).sheet_names == xl.load(TOWNS).sheet_names + result.sheets
    assert b"_xlstat" not in unzipped(result.data)["xl/workbook.xml"]
