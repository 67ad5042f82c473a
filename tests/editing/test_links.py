import json
import pickle

import pytest

import xlstat_py as xl
from tests.packages import MAIN, OFFICE, defined, package, read_back, relationships, rows, unzipped
from tests.support import REF, audit_findings, run

STORED = (
    '<sheetNames><sheetName val="S"/></sheetNames><definedNames><definedName name="Rate" refersTo="=\'S\'!$A$1"/>'
    '</definedNames><sheetDataSet><sheetData sheetId="0"><row r="1"><cell r="A1"><v>1</v></cell></row></sheetData>'
    "</sheetDataSet>"
)


def linking(*targets, **cells):
    """A workbook that has stored 1 for A1 of each target."""
    link = f'<externalLink xmlns="{MAIN}" xmlns:r="{OFFICE}"><externalBook r:id="rId1">{STORED}'
    link += "</externalBook></externalLink>"
    numbers = range(1, len(targets) + 1)
    listed = "".join(f'<externalReference r:id="rId{n}"/>' for n in numbers)
    paths = [relationships(("externalLinkPath", each)).replace('"/>', '" TargetMode="External"/>') for each in targets]
    return package(
        rows(**(cells or {"A1": (2, "[1]S!A1*2")})),
        tail=f"<externalReferences>{listed}</externalReferences>",
        related=[("externalLink", f"link{n}.xml", link) for n in numbers],
        parts={f"xl/_rels/link{n}.xml.rels": xml for n, xml in zip(numbers, paths, strict=True)},
    )


def rates(value=5):
    """Its stored result is out of date."""
    cells = rows(A1=(1, "B1+0"), B1=value, A2="text", A3=True, C1=7, D9="secret")
    return package(cells, tail=defined(Rate="S!$C$1", Half="1/2"))


@pytest.fixture
def write(tmp_path):
    def written(name, data):
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        return path

    return written


def test_fresh_values_are_used_and_stored(write):
    original = linking("rates.xlsx", A1=(2, "[1]S!A1*2"), A2=(1, "[1]!Rate"), A3=(1, "COUNTA([1]S!A:A)"))
    path, source = write("model.xlsx", original), write("rates.xlsx", rates())
    assert xl.load(path)["A1:A3"] == [[2], [1], [1]]
    book = pickle.loads(pickle.dumps(xl.load(path, links=[source])))
    assert book["A1:A3"] == [[10], [7], [3]]
    assert book.evaluate("=[1]!Half+[1]S!B1") == 5.5
    assert xl.load(saved := book.to_bytes())["A1:A3"] == [[10], [7], [3]]
    assert b"secret" not in unzipped(saved)["xl/link1.xml"]
    assert audit_findings(saved) <= audit_findings(original)


def test_a_workbook_object_gives_its_edits(write):
    source = xl.load(write("rates.xlsx", rates()))
    source["B1"] = 8
    assert xl.load(linking("rates.xlsx"), links=[source])["A1"] == 16
    with pytest.raises(xl.InputError, match="found by its file's name"):
        xl.load(linking("rates.xlsx"), links=[xl.load(rates())])


def test_a_linked_table_is_read(write):
    source = xl.load(write("rates.xlsx", package(rows(A1="Rate", A2=2, A3=3))))
    source.add_table("S!A1:A3", "Rates")
    assert xl.load(linking("rates.xlsx", A1=(1, "SUM([1]!Rates[Rate])")), links=[source])["A1"] == 5


@pytest.mark.parametrize(
    "target",
    ["file:///C:\\Data\\MY%20RAT%C3%89S.XLSX", "https://example.com/a/my%20rat%C3%A9s.xlsx?web=1", "../my ratés.xlsx"],
)
def test_links_match_by_file_name(write, target):
    assert xl.load(linking(target), links=[write("My rate\u0301s.xlsx", rates())])["A1"] == 10


def test_folders_decide_between_equal_names_or_it_is_refused(write):
    old, new = write("2026/rates.xlsx", rates(3)), write("2027/rates.xlsx", rates(4))
    both = linking("/x/2026/rates.xlsx", "/x/2027/rates.xlsx", A1=(11, "[1]S!A1*10+[2]S!A1"))
    assert (xl.load(both, links=[old, new])["A1"], xl.load(both, links=[new])["A1"]) == (34, 14)
    with pytest.raises(xl.InputError, match="could mean"):
        xl.load(linking("/x/rates.xlsx"), links=[old, new])
    with pytest.raises(xl.InputError, match="could stand for"):
        xl.load(both, links=[write("rates.xlsx", rates())])
    with pytest.raises(xl.InputError, match=r"no link to .*rates\.xlsx, only to costs\.xlsx"):
        xl.load(linking("costs.xlsx"), links=[old])


def test_what_the_source_lacks_or_cannot_calculate_shows(write):
    assert xl.load(linking("r.xlsx"), links=[write("r.xlsx", package({"Other": rows(A1=5)}))])["A1"] is REF
    book = xl.load(linking("r.xlsx", A1=(1, "[1]!Rate")), links=[write("r.xlsx", package(rows(A1=5)))])
    assert book["A1"] is REF
    book = xl.load(linking("r.xlsx"), links=[write("r.xlsx", package(rows(A1=(3, "MACRO()"), B1=(3, "MACRO()"))))])
    assert [(each.cell, each.kept) for each in book.calculate()] == [("[r.xlsx]S!A1", True)]
    book = xl.load(linking("r.xlsx", A1=(2, "MACRO([1]S!A1)")), links=[write("r.xlsx", rates())])
    assert [(each.cell, each.kept) for each in book.calculate()] == [("S!A1", False)]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_folder_is_calculated_in_order(write, tmp_path, jobs):
    paths = [write("in/a.xlsx", linking("b.xlsx")), write("in/b.xlsx", linking("c.xlsx")), write("in/c.xlsx", rates())]
    write("in/d.xlsx", linking("b.xlsx"))
    write("in/e.xlsx", linking("older/c.xlsx"))
    result = run("recalc", tmp_path / "in", "--out-dir", tmp_path / "out", "--jobs", jobs, "--json")
    assert result.exit_code == 0 and [each["workbook"][-6] for each in json.loads(result.stdout)] == list("abcde")
    assert [read_back((tmp_path / f"out/{name}.xlsx").read_bytes())["A1"] for name in "abcde"] == [20, 10, 5, 20, 2]
    assert xl.load(paths[0], links=paths[1:])["A1"] == 20


def test_the_link_option_reads_and_never_writes(write, tmp_path):
    model, source = write("model.xlsx", linking("rates.xlsx")), write("rates.xlsx", data := rates())
    assert run("recalc", model, "-o", tmp_path / "out.xlsx", "--link", source, "--set", "S!B1=0").exit_code == 0
    assert read_back((tmp_path / "out.xlsx").read_bytes())["A1"] == 10 and source.read_bytes() == data
    assert run("eval", "=A1", "--book", model, "--link", source).stdout == "10\n"
    source.write_bytes(b"PK damaged")
    result = run("recalc", model, "-o", tmp_path / "no.xlsx", "--link", source)
    assert result.exit_code == 2 and "damaged" in result.stderr and not (tmp_path / "no.xlsx").exists()


def test_a_cycle_is_named(write, tmp_path):
    first, second = write("in/a.xlsx", linking("b.xlsx")), write("in/b.xlsx", linking("a.xlsx"))
    with pytest.raises(xl.InputError, match=r"a\.xlsx and .*b\.xlsx form a cycle"):
        xl.load(first, links=[second])
    result = run("recalc", tmp_path / "in", "--out-dir", tmp_path / "out")
    assert result.exit_code == 1 and result.stderr.count("form a cycle") == 1
