import errno
import io
import os
import subprocess
import sys

import pandas
import pytest

import xlstat_py as xl
from tests.packages import MAIN, package, read_back, rows, unzipped, worksheet
from tests.support import book_with
from xlstat_py.xlsx.package import Package

SHEET = "xl/worksheets/sheet1.xml"


def test_only_results_change():
    def sheet(number, text, logical, error):
        body = (
            f'<row r="1" spans="1:5" ht="30"><c r="A1" s="3"><v>1.50</v></c><c r="B1" s="4"{number}</c>'
            f'<c r="C1"{text}</c><c r="D1"{logical}</c><c r="E1"{error}</c><c r="F1" s="2"/></row>'
        )
        return worksheet(body, '<mergeCells><mergeCell ref="G1:H1"/></mergeCells><!-- kept -->')

    before = sheet(
        ' t="str"><f ca="1">A1*2</f><v>x</v>', '><f>"a&lt;"</f>', "><f>1=1</f><v/>", ' t="b"><f>1/0</f><v>0</v>'
    )
    after = sheet(
        '><f ca="1">A1*2</f><v>3</v>',
        ' t="str"><f>"a&lt;"</f><v>a&lt;</v>',
        ' t="b"><f>1=1</f><v>1</v>',
        ' t="e"><f>1/0</f><v>#DIV/0!</v>',
    )
    original = package(before, parts={"xl/vbaProject.bin": bytes(range(256)), "xl/charts/chart1.xml": "<c  a='1'/>"})
    written, untouched = unzipped(xl.load(original).to_bytes()), unzipped(original)
    assert written.pop(SHEET).decode() == after
    assert b'appName="xlstat"' in written.pop("xl/workbook.xml")
    assert written == {name: content for name, content in untouched.items() if name not in (SHEET, "xl/workbook.xml")}


def test_recalculating_our_own_output_changes_nothing():
    first = book_with(A1=[1, 2.5, "x"], B1="=A1:A3&1", C1="=SUM(A:A)/3").to_bytes()
    assert xl.load(first).to_bytes() == first


def test_pandas_sees_the_results():
    book = book_with(A1=[["x", "double"], [1], [2]][:1])
    book["A2"], book["B2:B3"] = [1, 2], "=A2*2"
    assert pandas.read_excel(io.BytesIO(book.to_bytes())).to_dict("list") == {"x": [1, 2], "double": [2, 4]}


def test_overwriting_a_shared_formulas_own_cell_keeps_its_copies():
    shared = 't="shared" si="0"'
    cells = rows(A1=1, A2=2, A3=3, B1=(2, "A1*2", f'{shared} ref="B1:B3"'), B2=(4, "", shared), B3=(6, "", shared))
    chain = ("calcChain", "calcChain.xml", f'<calcChain xmlns="{MAIN}"><c r="B1" i="1"/></calcChain>')
    book = xl.load(package(cells, related=[chain]))
    book["B1"] = 0
    data = book.to_bytes()
    assert [read_back(data, data_only=False)[ref] for ref in ("B1", "B2", "B3")] == [0, "=A2*2", "=A3*2"]
    assert not any(b"calcChain" in name.encode() + content for name, content in unzipped(data).items())


def test_a_set_cell_keeps_its_style():
    book = xl.load(package('<row r="1"><c r="A1" s="3"/><c r="B1" s="4" t="e" vm="1"><v>#VALUE!</v></c></row>'))
    book["A1:B1"] = [1, 2]
    assert b'<c r="A1" s="3"><v>1</v></c><c r="B1" s="4"><v>2</v></c>' in unzipped(book.to_bytes())[SHEET]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@A1", '<f>1</f>&"', " padded ", "_x0041_"])
def test_text_stays_text(text):
    book = book_with()
    book.set("A1", text, formulas=False)
    book["A2"] = pandas.DataFrame([text])
    saved = xl.load(book.to_bytes())
    assert (saved["A1:A2"], saved.formula_count) == ([[text], [text]], 0)


@pytest.fixture
def original(tmp_path):
    path = tmp_path / "book.xlsx"
    path.write_bytes(package(rows(A1=(0, "1+1"))))
    path.chmod(0o640)
    return path


def test_saving_over_the_input_keeps_its_permissions_and_links(original):
    (link := original.with_name("link.xlsx")).symlink_to(original)
    xl.load(link).save(link)
    assert (read_back(original.read_bytes()), original.stat().st_mode & 0o777, link.is_symlink()) == (
        {"A1": 2},
        0o640,
        True,
    )


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_original_and_nothing_else(original, monkeypatch, failure):
    def write(self, target, *_):
        target.write(b"PK half")
        raise failure

    before = original.read_bytes()
    monkeypatch.setattr(Package, "write", write)
    with pytest.raises((xl.InputError, KeyboardInterrupt), match=r"book.xlsx: no space left|^$"):
        xl.load(original).save(original)
    assert (original.read_bytes(), os.listdir(original.parent)) == (before, ["book.xlsx"])


def test_a_kill_during_the_write_leaves_the_original(original):
    before = original.read_bytes()
    script = "import os, sys, xlstat_py as xl; os.fsync = lambda _: os._exit(9); xl.load(sys.argv[1]).save(sys.argv[1])"
    assert subprocess.run([sys.executable, "-c", script, original]).returncode == 9
    assert original.read_bytes() == before


def test_a_read_only_target_or_a_wrong_suffix_is_refused(original):
    original.chmod(0o444)
    with pytest.raises(xl.InputError, match="read-only"):
        xl.load(original).save(original)
    with pytest.raises(xl.InputError, match="would not open"):
        xl.load(original).save(original.with_suffix(".xlsm"))
    assert os.listdir(original.parent) == ["book.xlsx"]
