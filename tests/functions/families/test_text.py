"""The text functions. Expected values are Microsoft's examples, Excel's stored results or worked out from the rules."""

import pytest

from tests.support import CALC, DIV0, NA, VALUE, assert_value, book_with, inside
from xlstat_py.functions.families.text import patterns as text_patterns
from xlstat_py.values.regions import CHINESE, MAC_WESTERN, Region

CELLS = {"A1": ["a", None, 1.5, True, "b"], "B1": [["x", "=1/0"]]}
CUTTING = {
    'LEN({"Phoenix, AZ","园田","😀",""})': [[11, 2, 2, 0]],
    'LEFT("ciao",{0,1.9,10,-1})': [["", "c", "ciao", VALUE]],
    'RIGHT("ciao",{0,2,1E+99})': [["", "ao", "ciao"]],
    "LEFT(2.3)&RIGHT(TRUE)": "2E",
    'MID("Fluid Flow",{1,7,20,0},5)': [["Fluid", "Flow", "", VALUE]],
    'MID("a😀b",2,2)': "😀",
    'REPLACE("abcdefghijk",6,5,"*")': "abcde*k",
    'FIND({"M","m","z",""},"Miriam McGovern")': [[1, 6, VALUE, 1]],
    'FIND("M","Miriam McGovern",{3,0,99})': [[8, VALUE, VALUE]],
    'SEARCH({"STEIN","ns??i","~?","x*"},"Einstein?")': [[4, 3, 9, VALUE]],
    'SUBSTITUTE("1, 2011","1","2")': "2, 2022",
    'SUBSTITUTE("1, 2011","1","2",{3,4,0,TRUE})': [["1, 2012", "1, 2011", VALUE, VALUE]],
    'SUBSTITUTE("ab","","x")': "ab",
    'SUBSTITUTE(REPT("a",30000),"a",REPT("b",30000))': VALUE,
    'REPT("*-",{3,0.2,-1,1E+99})': [["*-*-*-", "", VALUE, VALUE]],
    'TRIM("  a   b\xa0 ")': "a b\xa0",
    'EXACT("word",{"word","Word"})': [[True, False]],
    'LENB("中国abc")': 7,
    'LEFTB("中国",{2,3})': [["中", "中 "]],
    'RIGHTB("中国",{2,3})': [["国", " 国"]],
    'MIDB("中国香港",2,4)': " 国 ",
    'REPLACEB("中国香港",3,2,"x")': "中x香港",
    'FINDB("国","中国国",{1,4})': [[3, 5]],
    'SEARCHB("?C","中国abc")': 6,
}
CHARACTERS = {
    'UPPER("straße é")': "STRAßE É",
    'LOWER("Apt. 2B É")': "apt. 2b é",
    'PROPER("2-way o\'neil 76BudGet")': "2-Way O'Neil 76Budget",
    'CLEAN(CHAR(9)&"a b"&CHAR(10))': "a b",
    "CHAR({65,128,157,0,256})": [["A", "€", "\x9d", VALUE, VALUE]],
    'CODE({"Ab","€","中",""})': [[65, 128, 63, VALUE]],
    "UNICHAR({66,128512,0,1114112})": [["B", "😀", VALUE, VALUE]],
    'UNICODE({"の","😀",""})': [[12398, 128512, VALUE]],
    'ASC("ＥＸ　１ガ中")': "EX 1ｶﾞ中",
    'DBCS("EX 1ｶﾞｶ")&JIS("a")': "ＥＸ　１ガカａ",
}
JOINING = {
    'CONCATENATE("a",,1,TRUE)': "a1TRUE",
    'CONCAT(A:A,"!")': "a1.5TRUEb!",
    "CONCAT(B1:C1)": DIV0,
    'TEXTJOIN(",",{TRUE,FALSE},A1:A6)': [["a,1.5,TRUE,b", "a,,1.5,TRUE,b,"]],
    'TEXTJOIN({",",";"},,A1:A5)': "a,1.5;TRUE,b",
    'TEXTJOIN(",",TRUE,A2)': "",
    'TEXTJOIN(",",FALSE,A:A)': VALUE,
    "PHONETIC(A1:A5)": "ab",
    'VALUETOTEXT("a""b",{0,1,2})': [['a"b', '"a""b"', VALUE]],
    "VALUETOTEXT(C1)": "#DIV/0!",
    "ARRAYTOTEXT(A1:A4)": "a, , 1.5, TRUE",
    'ARRAYTOTEXT({1,"a";TRUE,#N/A},1)': '{1,"a";TRUE,#N/A}',
}
SPLITTING = {
    'TEXTBEFORE("1 the 2 the 3"," the ",{1,2,-1,3,0})': [["1", "1 the 2", "1 the 2", NA, VALUE]],
    'TEXTAFTER("1 the 2 the 3","THE",-2,{0,1})': [[NA, " 2 the 3"]],
    'TEXTAFTER("1,2;3",{",",";"},2)': "3",
    'TEXTAFTER("abc","-",{1,-1,2},,1,"none")': [["", "abc", "none"]],
    'TEXTBEFORE("abc","",{1,-1})': [["", "abc"]],
    'TEXTAFTER("del","deli")': NA,
    'TEXTAFTER("del","deli",1)': VALUE,
    'TEXTSPLIT("1,2,3;4",",",";")': [["1", "2", "3"], ["4", NA, NA]],
    'TEXTSPLIT("1,,2A3",",","a",TRUE,1,0)': [["1", "2"], ["3", 0]],
    'TEXTSPLIT("a.b",,".")': [["a"], ["b"]],
    'TEXTSPLIT("a","")': VALUE,
    'TEXTSPLIT(",",",",,TRUE)': CALC,
}
NUMBERS = {
    'TEXT({1.9,"1987-08-26","x",TRUE},"#.00")': [["1.90", "32015.00", "x", "TRUE"]],
    "TEXT(5.23,0)": "5",
    'TEXT(-1,"yyyy")': VALUE,
    "FIXED(1234.567,{1,-1,-128000,128})": [["1,234.6", "1,230", "0", VALUE]],
    "FIXED(-1234.567,-1,TRUE)": "-1230",
    "DOLLAR({1234.567,-1234.567},{2,-2})": [["$1,234.57", "($1,200)"]],
    "USDOLLAR(-0.123,4)": "($0.1230)",
    'VALUE({"$1,000",5,"",TRUE})': [[1000, 5, VALUE, VALUE]],
    'NUMBERVALUE("2.500,27",",",".")': 2500.27,
    'NUMBERVALUE({"3.5%","9%%"," 3 000 ","","1.2,3"})': [[0.035, 0.0009, 3000, 0, VALUE]],
    'NUMBERVALUE("1",".",".")': VALUE,
    "BAHTTEXT({0,65.8,-21,1000001})": [["ศูนย์บาทถ้วน", "หกสิบห้าบาทแปดสิบสตางค์", "ลบยี่สิบเอ็ดบาทถ้วน", "หนึ่งล้านเอ็ดบาทถ้วน"]],
}
PATTERNS = {
    'REGEXTEST("Holmes",{"[0-9]","^h","^h","("},{0,0,1,0})': [[False, False, True, VALUE]],
    r'REGEXTEST("中a.a","^\x{4e2d}(?<x>a)\Q.\E\k<x>\z")': True,
    'REGEXTEST("a","((a{999}){999}){999}")': VALUE,
    'REGEXEXTRACT("LonelyPlanet",{"[A-Z][a-z]+","x"})': [["Lonely", NA]],
    'REGEXEXTRACT("LonelyPlanet","[A-Z][a-z]+",1)': [["Lonely", "Planet"]],
    r'REGEXEXTRACT("1a2b3c","((\d)[bc]+|(3c))",2)': [["2b", "2", NA]],
    'REGEXREPLACE("JamesBond","([A-Z][a-z]+)([A-Z][a-z]+)","$2, ${1}$$")': "Bond, James$",
    r'REGEXREPLACE("a1b2c3","\d","-",{0,2,-1,4})': [["a-b-c-", "a1b-c3", "a1b2c-", "a1b2c3"]],
    r'REGEXREPLACE("ab cd","(\w+) (\w+)","\U$1\E \u$2")': "AB Cd",
    'REGEXREPLACE("a","a","$3")': VALUE,
}
WEB = {
    'HYPERLINK("#S!A1")': "#S!A1",
    'HYPERLINK("#S!A1",5)': 5,
    'ENCODEURL("a b/é-_.")': "a%20b%2F%C3%A9-_.",
    'FILTERXML("<r><s>a &amp; b</s><s>007</s></r>","//s")': [["a & b"], [7]],
    'FILTERXML("<r><s k=\'v\'/></r>","r/s/@k")&""': "v",
    'FILTERXML({"<r/>","<r>"},"//s")': [[VALUE, VALUE]],
    'FILTERXML("<r/>","//[")': VALUE,
    'FILTERXML("<!DOCTYPE r [<!ENTITY e \'x\'>]><r>a&e;</r>","/r")': VALUE,
}
CASES = CUTTING | CHARACTERS | JOINING | SPLITTING | NUMBERS | PATTERNS | WEB


@pytest.mark.parametrize("formula", CASES)
def test_value(formula):
    assert_value("=" + formula, CASES[formula], **CELLS)


@pytest.mark.parametrize(
    ("region", "formula", "expected"),
    [
        (Region(code_page=MAC_WESTERN), '=CHAR(157)&CODE("Ä")', "ù128"),
        (Region(double_byte=False), '=LENB("山田太郎ciao")', 8),
        (Region(code_page=CHINESE), '=CODE("啊")&CHAR(45217)', "45217啊"),
        (Region(code_page=CHINESE), '=LENB("“中”")', 6),
        (Region(code_page=CHINESE), '=TEXT(123456,"0!.0,万")', "12.3万"),
    ],
)
def test_regions(region, formula, expected):
    book = book_with()
    inside(book).environment.region = region
    assert book.evaluate(formula) == expected


@pytest.mark.parametrize(
    "formula",
    [
        '=REGEXTEST(REPT("a",60)&"!","^(a|aa)+$")',
        '=FILTERXML("<r>"&REPT("<s/>",999)&"</r>","//*[//*[//*[//*]]]")',
    ],
)
def test_endless_searches_are_reported(formula, monkeypatch):
    monkeypatch.setattr(text_patterns, "_MOST_OVERRUN", 0.02)
    [problem] = book_with(A1=formula).calculate()
    assert "too long" in problem.reason


def test_a_long_text_in_pieces():
    assert_value('=_xlfn._LONGTEXT("a","b")', "ab")


def test_a_text_section_keeps_the_minus_of_what_rounds_to_zero():
    assert_value('=TEXT(-0.02,"0.0;@")&TEXT(-0.02," 0.0")', "-0.0 0.0")
