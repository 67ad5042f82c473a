"""What formulas give in each region.

The expected values are Excel's. Those of RECORDED were recorded from Excel for Mac by the authors of formulon
(github.com/libraz/formulon, Apache 2.0). Those of BRITISH and TAGGED were recorded from Excel for Windows, set to
British English, by the authors of open365 (github.com/Jordan-Hall/open365, fixtures/reference/calc). Those of STORED
are results in public workbooks, restated on less data.
"""

import numpy as np
import pytest

import xlstat_py as xl
from xlstat_py.values.date_names import month_numbers
from xlstat_py.values.date_text import MONTH_STARTS
from xlstat_py.values.errors import VALUE

MONTHS = 'TEXTJOIN("|",FALSE,TEXT(DATE(2024,SEQUENCE(12),1),"{}"))'.format
DAYS = 'TEXTJOIN("|",FALSE,TEXT(DATE(2024,1,SEQUENCE(7)),"{}"))'.format
DOLLARS = {
    **dict.fromkeys(("de-DE", "es-ES", "it-IT"), "-1.234,57 €"),
    **dict.fromkeys(("en-US", "zh-TW"), "($1,234.57)"),
    "es-MX": "-$1,234.57",
    "fr-FR": "(1 234,57 €)",
    "ja-JP": "¥-1,235",
    "ko-KR": "(₩1,235)",
    "nl-NL": "(€ 1.234,57)",
    "pt-BR": "-R$ 1.234,57",
    "ru-RU": "-1 234,57 ₽",
    "th-TH": "(฿1,234.57)",
    "zh-CN": "(¥1,234.57)",
}
RECORDED = [
    *[(region, "DOLLAR(-1234.567)", shown) for region, shown in DOLLARS.items()],
    ("de-DE", DAYS("TTTT"), "Montag|Dienstag|Mittwoch|Donnerstag|Freitag|Samstag|Sonntag"),
    ("de-DE", DAYS("aaa"), "Mo|Di|Mi|Do|Fr|Sa|So"),
    ("de-DE", DAYS("MMMM"), "|".join(["Januar"] * 7)),
    ("de-DE", DAYS("mmmm"), "|".join(["00"] * 7)),
    ("de-DE", DAYS("JJJJ"), "|".join(["2024"] * 7)),
    ("de-DE", DAYS("yyyy"), "|".join(["yyyy"] * 7)),
    ("de-DE", 'TEXT(-1234.5,"Standard")', "-1234,5"),
    ("de-DE", 'TEXT(-5,"0;[Rot]0")', "5"),
    ("fr-FR", MONTHS("mmm"), "janv|févr|mars|avr|mai|juin|juil|août|sept|oct|nov|déc"),
    ("fr-FR", DAYS("jjj"), "lun|mar|mer|jeu|ven|sam|dim"),
    ("fr-FR", DAYS("aaa"), "|".join(["2024"] * 7)),
    ("ru-RU", 'VALUE("15.3.2024")', 45366),
    ("ru-RU", 'VALUE("2024.3.15")', 45366),
    ("ru-RU", 'VALUE("15 March 2024")', VALUE),
    ("ru-RU", 'VALUE("2024년 3월 15일")', VALUE),
    ("ru-RU", 'VALUE("$1234")', VALUE),
    ("ru-RU", 'VALUE("€1234")', 1234),
    ("ru-RU", '""&TRUE', "ИСТИНА"),
    ("ru-RU", 'IF("WAHR",1,0)', VALUE),
    ("ru-RU", '""&1.5E-20', "1,5E-20"),
    ("ru-RU", "FIXED(-1234567.891,2)", "-1 234 567,89"),
    ("ru-RU", 'NUMBERVALUE("1.234,5")', VALUE),
    ("ru-RU", 'TIMEVALUE("0:00:00,5")', 5.787037037037037e-06),
    ("ru-RU", 'TEXT(150000000000,"0.0E+00")', VALUE),
    ("ru-RU", 'IMSUM("1,5+2i","1")', "2,5+2i"),
    ("ru-RU", 'LENB("漢")', 1),
    ("ja-JP", 'TEXT(45383,"aaa")', "月"),
    ("ja-JP", 'TEXT(45383,"ggge")', "令和6"),
    ("ja-JP", 'DATEVALUE("令和6年4月1日")', 45383),
    ("ja-JP", 'DATEVALUE("令和6.4.1")', VALUE),
    ("ja-JP", "DOLLAR(1234.5)", "¥1,235"),
    ("ja-JP", 'CODE("あ")', 9250),
    ("nl-NL", 'TEXT(0.75,"h:mm AM/PM")', "h:01 PM"),
    ("nl-NL", 'TEXT(-1234.5,"0.00")', "-1.235"),
    ("nl-NL", 'TEXT(-1234.5,"#.##0,00")', "-1.234,50"),
    ("nl-NL", 'TEXT(-1234.5,"#,##0.00")', "-1234,5000"),
    ("nl-NL", 'TEXT(-1234.5,"0,0E+00")', "-1,2E+03"),
    ("nl-NL", 'VALUE("1.234,50 €")', 1234.5),
    ("nl-NL", 'VALUE("1 234,50 €")', VALUE),
    ("nl-NL", 'VALUE("15/3/2567")', 243692),
    ("nl-NL", 'VALUE("15.3.2024")', VALUE),
    ("nl-NL", 'VALUE("15 March 2024")', VALUE),
    ("nl-NL", 'NUMBERVALUE("1.234,5")', 1234.5),
    ("nl-NL", '""&FALSE', "ONWAAR"),
    ("nl-NL", "FIXED(-1234567.891,2)", "-1.234.567,89"),
    ("zh-CN", MONTHS("mmm"), "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec"),
    ("zh-CN", DAYS("ddd"), "Mon|Tue|Wed|Thu|Fri|Sat|Sun"),
    ("zh-CN", DAYS("aaaa"), "星期一|星期二|星期三|星期四|星期五|星期六|星期日"),
    ("zh-CN", DAYS("aaa"), "周一|周二|周三|周四|周五|周六|周日"),
    ("zh-CN", 'TEXT(45383,"e")', "2024"),
    ("zh-CN", 'TEXT(-1234.5,"G/通用格式")', "-1234.5"),
    ("zh-CN", 'TEXT(-5,"0;[红色]0")', "5"),
    ("zh-CN", 'TEXT(0.75,"h:mm 上午/下午")', "6:00 下午"),
    ("zh-CN", 'TEXT(0.75,"h:mm AM/PM")', "6:00 PM"),
    ("zh-CN", 'VALUE("15 March 2024")', 45366),
    ("zh-CN", 'VALUE("2024.3.15")', VALUE),
    ("zh-CN", 'VALUE("1234元")', VALUE),
    ("zh-CN", 'DATEVALUE("3/15/29")', VALUE),
    ("zh-TW", DAYS("aaa"), "週一|週二|週三|週四|週五|週六|週日"),
    ("zh-TW", DAYS("aaaa"), "星期一|星期二|星期三|星期四|星期五|星期六|星期日"),
    ("zh-TW", 'TEXT(45383,"e")', "2024"),
    ("zh-TW", 'TEXT(0.75,"h:mm 上午/下午")', "6:00 下午"),
    ("zh-TW", 'VALUE("2024.3.15")', VALUE),
    ("ko-KR", 'TEXT(-1234.5,"G/표준")', "-1234.5"),
    ("ko-KR", 'TEXT(-5,"0;[빨강]0")', "5"),
    ("ko-KR", 'VALUE("₩1,234")', 1234),
    ("ko-KR", 'VALUE("2024.3.15")', 45366),
    ("ko-KR", 'VALUE("2024년 3월 15일")', 45366),
    ("ko-KR", 'VALUE("15.3.2024")', VALUE),
    ("ko-KR", 'VALUE("15 March 2024")', 45366),
    ("es-MX", 'VALUE("15/3/2567")', 243692),
    ("es-MX", 'VALUE("1,5")', VALUE),
    ("es-MX", 'VALUE("15 March 2024")', VALUE),
    ("es-MX", '""&TRUE', "VERDADERO"),
    ("es-MX", "FIXED(-1234567.891,2)", "-1,234,567.89"),
    ("en-US", 'TEXT(43586,"[$-ja-JP-x-gannen]ggg e")', "令和 元"),
]
BRITISH_DATES = {
    "1/2/2024": 45323,
    "15-03-2024": 45366,
    "24-03-15": 42087,
    "1/2/29": 47150,
    "1/2/30": 10990,
    "15 March 2024": 45366,
    "Mar 15": 42064,
    "3/15": 42064,
    **dict.fromkeys(("1/13/2024", "15.03.2024", "March 15, 2024", "Jan 1 2024", "2024-Mar-15"), VALUE),
    **dict.fromkeys(("2024-03", "2024/03", "2024-03-15, 12:00", "Tuesday 5 March 2024", "$1"), VALUE),
}
BRITISH = {
    **{
        form.format(text): serial
        for text, serial in BRITISH_DATES.items()
        for form in ('DATEVALUE("{}")', 'VALUE("{}")', '"{}"+0')
    },
    'VALUE("1/2/2024 10:30")': 45323.4375,
    'VALUE("1,5")': VALUE,
    'NUMBERVALUE("1,5")': 15,
    'VALUE("£1,234.50")': 1234.5,
    'NUMBERVALUE("£1,234.50")': 1234.5,
    'VALUE("€5")': 5,
    'VALUE("$1,234.50")': VALUE,
    'NUMBERVALUE("$1,234.50")': VALUE,
    "DOLLAR(1234.5)": "£1,234.50",
    "FIXED(1234.5)": "1,234.50",
    'TEXT(1234.5,"$#,##0.00")': "$1,234.50",
}
TAGGED = {
    "809": "Tue|Dec|Mar|PM",
    "407": "Di|Dez|Mrz|PM",
    "40C": "mar.|déc.|mars|PM",
    "C0A": "ma.|dic.|mar.|PM",
    "416": "ter|dez|mar|PM",
    "415": "wt.|gru|mar|PM",
    "41F": "Sal|Ara|Mar|ÖS",
    "404": "週二|十二月|三月|下午",
    "41D": "tis|dec|mar|PM",
    "406": "ti|dec|mar|PM",
    "40E": "K|dec.|márc.|du.",
    "405": "út|XII|III|odp.",
    "418": "mar.|dec.|mar.|p.m.",
    "422": "Вт|Гру|Бер|PM",
    "424": "tor.|dec.|mar.|pop.",
}
"""A Tuesday, December, March and an afternoon, for the number in a tag."""
STORED = [
    ("ru-RU", 'VALUE("90,0")', 90),
    ("pt-BR", 'ROUND(110/3,1)&"%"', "36,7%"),
    ("pt-BR", 'TEXT(42826,"DD/MM/AAAA")', "01/04/2017"),
    ("pt-BR", 'TEXT(42826,"mmmm")', "abril"),
    ("pt-BR", 'TEXT(43746,"DDD")', "ter"),
    ("ko-KR", 'TEXT(40603,"aaa")', "화"),
    ("pl-PL", 'TEXT(DATE(2024,3,9),"dddd")', "sobota"),
    # bielaczek/Arkusz_Kalk, Bohdanadda/statystyka and Wisien999/matura-informatyka
    ("pl-PL", 'TEXT(DATE(2025,1,1),"mmmm")', "styczeń"),
    ("pl-PL", '3.5&"-"&6.5', "3,5-6,5"),
    ("pl-PL", 'TEXT(38353,">=MM.RRRR")', ">=01.2005"),
    # NicolasPawelka/Home
    ("de-DE", 'TEXT(45292,"MMMM")&" "&TEXT(45292,"TTT")', "Januar Mo"),
    # Noodle96/excel-learning-notes
    ("es-ES", 'TEXT(46050,"mmmm")&" "&TEXT(4,"ddd")', "enero mié"),
    # EfiLygda/Excel-Projects
    ("el-GR", 'TEXT(286/307,"0,00%")', "93,16%"),
    # AhmedBhorania7/Excel
    ("en-IN", "DOLLAR(8159)", "₹ 8,159.00"),
    # otonom34/ExcelVBA
    ("tr-TR", 'VLOOKUP("ym 127p-ayı",{"YM 127P-AYI",2},2,0)', 2),
    ("tr-TR", 'VLOOKUP("ym 127p-fil",{"YM 127P-FİL",2},2,0)', 2),
]


@pytest.mark.parametrize(
    ("region", "formula", "expected"), RECORDED + STORED + [("en-GB", *case) for case in BRITISH.items()]
)
def test_excels_results(region, formula, expected):
    result = xl.evaluate(f"={formula}", region=region)
    # Between thousands, Windows has a space that does not break.
    assert (result.replace("\xa0", " ") if isinstance(result, str) else result) == expected


@pytest.mark.parametrize("number", TAGGED)
def test_short_names_after_a_tag(number):
    parts = (45657, "ddd"), (45657, "mmm"), (45356, "mmm"), (0.55, "h AM/PM")
    shown = [xl.evaluate(f'=TEXT({serial},"[$-{number}]{code}")', region="en-GB") for serial, code in parts]
    assert "|".join(shown).replace("|1 ", "|") == TAGGED[number]


@pytest.mark.parametrize(
    ("region", "numbers", "formula", "expected"),
    [
        ("ru-RU", [1.5, 2.25, 2.5, 3], '=COUNTIFS(A1:A4,">2",A1:A4,"<=2,5")', 2),
        ("es-ES", [750, 2500, 0, 0], '=SUMIF(A1:A2,">2,000")', 3250),
        ("es-MX", [750, 2500, 0, 0], '=SUMIF(A1:A2,">2,000")', 2500),
        ("pl-PL", [38352, 38353, 38383, 38384], '=COUNTIFS(A1:A4,">=01.2005",A1:A4,"<01.02.2005")', 2),
        ("it-IT", [True, False, True, 1], '=COUNTIF(A1:A4,"VERO")', 2),
        # After github.com/AkiraMisawa/ex-grid: "1,5" is text in Britain, so only text can be above it.
        ("en-GB", [1, 1.5, "alpha", "ALPHA"], '=COUNTIF(A1:A4,">1,5")', 2),
        ("en-GB", [1, 1.5, "alpha", "ALPHA"], '=COUNTIF(A1:A4,">1.5")', 0),
    ],
)
def test_criteria(region, numbers, formula, expected):
    book = xl.Workbook(region=region)
    book.add_sheet("S")
    book["A1:A4"] = [[number] for number in numbers]
    assert book.evaluate(formula) == expected


@pytest.mark.parametrize(
    ("region", "formula", "shown"),
    [
        # Stored in mrand75-sys/EXCEL and MehmetKl252/ileri_Excel_Kullanimi_Nisan_2026. The others were recorded.
        ("it-IT", '=COUNTIF(B7:B105,"H&B")', '=CONTA.SE(B7:B105;"H&B")'),
        ("it-IT", "=IF(C18=1,1.5*(B18/30),2)", "=SE(C18=1;1,5*(B18/30);2)"),
        ("tr-TR", "=M1*0.05", "=M1*0,05"),
        ("nl-NL", "=IF(TRUE,1,0)", "=ALS(WAAR;1;0)"),
        ("nl-NL", '=CONCAT("a,b","1.5")', '=TEKST.SAMENV("a,b";"1.5")'),
        ("nl-NL", "=XLOOKUP(1,{1,2},{3,4})", "=X.ZOEKEN(1;{1\\2};{3\\4})"),
        ("es-MX", "=IF(TRUE,1,0)", "=SI(VERDADERO,1,0)"),
        ("zh-CN", "=SUM({1,2;3,4})", "=SUM({1,2;3,4})"),
    ],
)
def test_formulatext_is_in_the_language_of_excel(region, formula, shown):
    book = xl.Workbook(region=region)
    book.add_sheet("S")
    book["A1"] = formula
    assert book.evaluate("=FORMULATEXT(A1)") == shown


@pytest.mark.parametrize(
    ("region", "code", "shown"),
    [
        ("en-GB", "dd/mm/yyyy hh:mm", "05/03/2024 14:24"),
        ("de-DE", "TT.MM.JJJJ hh:mm", "05.03.2024 14:24"),
        ("it-IT", "gg/mm/aaaa hh:mm", "05/03/2024 14:24"),
        ("nl-NL", "dd-mm-jjjj uu:mm", "05-03-2024 14:24"),
        ("pl-PL", "dd.mm.rrrr gg:mm", "05.03.2024 14:24"),
        ("ru-RU", "ДД.ММ.ГГГГ чч:мм", "05.03.2024 14:24"),
        ("tr-TR", "gg.aa.yyyy ss:dd", "05.03.2024 14:24"),
        ("zh-CN", "yyyy/m/d h:mm", "2024/3/5 14:24"),
    ],
)
def test_a_region_reads_the_dates_that_it_writes(region, code, shown):
    assert xl.evaluate(f'=TEXT(45356.6,"{code}")', region=region) == shown
    assert xl.evaluate(f'=VALUE("{shown}")', region=region) == pytest.approx(45356.6, abs=1e-9)


@pytest.mark.parametrize("region", ["en-GB", "de-CH", "de-DE", "fr-FR", "pl-PL", "pt-BR", "ru-RU", "sv-SE", "tr-TR"])
def test_a_region_reads_the_amounts_that_it_writes(region):
    assert xl.evaluate("=VALUE(DOLLAR(-1234567.25))", region=region) == -1234567.25


@pytest.mark.parametrize(
    ("code", "shown"),
    [("[$-419]mmmm", "Март"), ("[$-FC19]d mmmm", "5 марта"), ("[$-fi-FI]dddd", "tiistai"), ("[$-107041E]yyyy", "2567")],
)
def test_a_tag_gives_any_language(code, shown):
    assert xl.evaluate(f'=TEXT(45356,"{code}")') == shown


@pytest.mark.parametrize("code", ["B2yyyy", "[$-1060401]d mmmm", "[$-he-IL,108]yyyy", "[$-130000]m/d"])
def test_a_calendar_that_we_lack_is_not_calculated(code):
    with pytest.warns(xl.UncalculatedWarning, match="calendar"):
        assert xl.evaluate(f'=TEXT(45356,"{code}")') is VALUE


@pytest.mark.parametrize("region", ["de-DE", "es-ES", "fr-FR", "it-IT", "nl-NL", "pl-PL", "pt-BR", "ru-RU", "tr-TR"])
def test_no_month_is_taken_for_a_label(region):
    assert {name[:3] for name in month_numbers(region)} <= set(MONTH_STARTS.split())


@pytest.mark.parametrize("region", ["xx-YY", "de-JP", "", "../de", 7])
def test_an_unknown_region_is_refused(region):
    with pytest.raises(xl.InputError, match="there is no region"):
        xl.Workbook(region=region)


@pytest.mark.parametrize(
    ("region", "codes"),
    [
        ("en-US", ["#,##0.00", "0", "0.0%", "$#,##0", '0.000" kg"', "#,##0,", "0.00;(0.00)", "#,0", "0-0", "[>5]0"]),
        ("en-US", ["yyyy-mm", "ddd d mmm yy", "h:mm:ss AM/PM", "[h]:mm", "mm:ss.0", "[$-411]ggge aaa", "mmmmm", "n"]),
        ("de-DE", ["#.##0,00 €", "0,0%", "TTTT, T. MMMM JJJJ hh:mm"]),
        ("fr-FR", ["# ##0,00", "jj/mm/aaaa"]),
    ],
)
def test_text_of_a_batch_equals_text_of_each(region, codes):
    random = np.random.default_rng(1)
    values = (10 ** random.uniform(-3, 7, 40) * random.choice([1, 1, -1], 40)).tolist()
    values += [0, 0.5, 1.005, 2.675, -0.004, 0.285, 999.995, 60, 59.999999, 1e15, 1e300, None, True, "x", "12", VALUE]
    book = xl.Workbook(region=region)
    book.add_sheet("S")
    book[f"A1:A{len(values)}"] = [[value] for value in values]
    for code in codes:
        quoted = code.replace('"', '""')
        book[f"B1:B{len(values)}"] = f'=TEXT(A1,"{quoted}")'
        each = [[book.evaluate(f'=TEXT(A{row + 1},"{quoted}")')] for row in range(len(values))]
        assert book[f"B1:B{len(values)}"] == each, code
