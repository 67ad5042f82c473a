"""PHONETIC. The first two strings and their results are as in a workbook of skkr16/excel."""

import xlstat_py as xl
from tests.packages import MAIN, package

NAME = '<t>田中　桃子</t><rPh sb="0" eb="2"><t>{}</t></rPh><rPh sb="3" eb="5"><t>{}</t></rPh><phoneticPr fontId="0"{}/>'
KATAKANA, HIRAGANA = NAME.format("タナカ", "モモコ", ""), NAME.format("たなか", "ももこ", ' type="Hiragana"')


def test_each_cell_has_its_own_reading_until_it_is_set():
    cells = ['t="s"><v>0</v>', 't="s"><v>1</v>', 't="s"><v>2</v>', f't="inlineStr"><is>{KATAKANA}</is>']
    body = "".join(
        f'<row r="{row}"><c r="A{row}" {cell}</c><c r="B{row}"><f>PHONETIC(A{row})</f></c></row>'
        for row, cell in enumerate(cells, 1)
    )
    strings = f'<sst xmlns="{MAIN}"><si>{KATAKANA}</si><si>{HIRAGANA}</si><si><t>田中</t></si></sst>'
    book = xl.load(package(body, related=[("sharedStrings", "sharedStrings.xml", strings)]))
    assert book["B1:B4"] == [["タナカ　モモコ"], ["たなか　ももこ"], ["田中"], ["タナカ　モモコ"]]
    book["A1"] = "山田"
    book.insert_rows("S!1:1")
    assert book.evaluate("=PHONETIC(A:A)") == "山田たなか　ももこ田中タナカ　モモコ"
