"""Number formats. Expected texts are what Excel stored for TEXT, or are worked out from the rules of the codes."""

import pytest

from xlstat_py.values.environment import Environment
from xlstat_py.values.errors import Fail
from xlstat_py.values.number_formats import date_kind, format_value, round_as_displayed

MOMENT = 45366 + (14 * 3600 + 5 * 60 + 9.25) / 86400
"""Friday 15 March 2024, 14:05:09.25."""


@pytest.fixture(autouse=True)
def environment():
    environment = Environment()
    with environment.active():
        yield environment


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (2.675, "0.00", "2.68"),
        (0.333, "[Red]#.#", ".3"),
        (12.5, ".00", "12.50"),
        (-0.3, "0", "0"),
        (-0.3, "#,##0_);(#,##0)", "(0)"),
        (-12.3, "$###.00", "-$12.30"),
        (1.23456e19, "#,##0", "12,345,600,000,000,000,000"),
        (1234567.0, "?,?????????", "    1,234,567"),
        (1234567.0, "#,.#,", "1.2"),
        (12200000.0, '0.0,,"M"', "12.2M"),
        (123.45, "0,0.00%%", "1,234,500.00%%"),
        (12345.6789, "00-00-00-00", "00-01-23-46"),
        (1.1, "??.??", " 1.1 "),
        (42.0, "_(#,##0*-_)", " 42 "),
        (1234567.0, "[$JPY-411]#,##0", "JPY1,234,567"),
        (42.0, "", ""),
        (None, "#.00", ".00"),
        (1 / 3, "General", "0.333333333"),
        (1e-9, "General", "0.000000001"),
        (-2.5e-9, "General", "-2.5E-09"),
        (25e9, "General", "25000000000"),
        (112345900000.0, "General", "1.12346E+11"),
        (12.5, "@", "12.5"),
        (12200000.0, "0.00E+00", "1.22E+07"),
        (12200000.0, "##0.0E+0", "12.2E+6"),
        (0.000122, "0.00E-##", "1.22E-4"),
        (9.999, "0.0E+0", "1.0E+1"),
        (0.0, "0.00E+0", "0.00E+0"),
        (0.5, "# ?/?", " 1/2"),
        (0.123, "# ??/??", "  8/65"),
        (5.25, "# ???/???", "5   1/4  "),
        (-1.5, "# ?/?", "-1 1/2"),
        (1.0, "# ?/?", "1    "),
        (3.75, "#/#", "15/4"),
        (2.3, "# ?/10", "2 3/10"),
        (0.0, '0;-0;"zero"', "zero"),
        (-5.0, "0;;", ""),
        (1500.0, r"[>1000]#,##0\K;0", "1,500K"),
        (11.0, '[<10]#" Wow"', "11"),
        (-9.0, '[>-10]#" Big"', "-9 Big"),
        (2.0, "[<=1]a;[=2]xx;xcx", "xx"),
        ("jello", ";;;-@-@-", "-jello-jello-"),
        ("jello", "0.00", "jello"),
        (True, ';;;"hi"', "hi"),
        (MOMENT, "yyyy-mm-dd hh:mm:ss.00", "2024-03-15 14:05:09.25"),
        (MOMENT, "ddd dddd mmm mmmm mmmmm yy", "Fri Friday Mar March M 24"),
        (MOMENT, "h:m AM/PM", "2:5 PM"),
        (MOMENT, "mm:ss a/p", "05:09 p"),
        (MOMENT, "h:mm:ss m/d", "14:05:09 3/15"),
        (MOMENT, "[$-F800]dddd", "Friday, March 15, 2024"),
        (MOMENT, "[$-407]dddd d. mmmm", "Freitag 15. März"),
        (0.999999, "d h:mm:ss", "1 0:00:00"),
        (60.0, "yyyy-mm-dd", "1900-02-29"),
        (3.14159, "[h]:m:s.000", "75:23:53.376"),
        (3.14159, '[s]" or "ss', "271433 or 271433"),
        (3.14159, 's:m" at "[hh]', "53:23 at 75"),
        (MOMENT, "[$-804]yyyy年m月d日 aaaa aaa 上午/下午h时", "2024年3月15日 星期五 五 下午2时"),
        (MOMENT, "[DBNum1][$-804]yyyy年m月d日", "二〇二四年三月十五日"),
        (45383.0, "[$-411]ggge年m月d日(aaa)", "令和6年4月1日(月)"),
        (1234.0, "[DBNum1]0", "一二三四"),
        (1234.0, "[DBNum3]0", "１２３４"),
        (1234.5, "[DBNum2]", "壹仟贰佰叁拾肆.伍"),
        (100200305.0, "[DBNum2]G/通用格式元", "壹亿零贰拾万零叁佰零伍元"),
    ],
)
def test_format_value(value, code, text):
    assert format_value(value, code) == text


@pytest.mark.parametrize(
    ("value", "code"),
    [(1.0, "mm###"), (1.0, '#"'), (1.0, "0;0;0;0;0"), (1.0, "[x]0"), (1.0, "0E+"), (-1.0, "d"), (2958466.0, "d")],
)
def test_refused(value, code):
    with pytest.raises(Fail):
        format_value(value, code)


def test_1904_has_negative_times(environment):
    environment.date1904 = True
    assert format_value(1.5, "yyyy-mm-dd hh") == "1904-01-02 12"
    assert format_value(-3.14159, "[hh]:mm:ss.0") == "-75:23:53.4"


@pytest.mark.parametrize(
    ("kind", "codes"),
    [
        ("date", ["m/d/yy", "mmm", '[$-804]yyyy"年"m"月";@']),
        ("datetime", ["m/d/yy h:mm"]),
        ("time", ["h:mm AM/PM", "mm:ss.0"]),
        ("duration", ["[h]:mm"]),
        (None, ["General", '0.0 "days"', "[Red]0", "0.00E+00", "@", '"open']),
    ],
)
def test_date_kind(kind, codes):
    assert [date_kind(code) for code in codes] == [kind] * len(codes)


@pytest.mark.parametrize(
    ("number", "code", "rounded"),
    [
        (2.675, "0.00", 2.68),
        (-1.26, "0.00;(0.0)", -1.3),
        (0.12345, "0.0%", 0.123),
        (1234567.0, "#,##0,", 1235000),
        (12345.0, "0.00E+00", 12300),
        (1.26, "# ?/4", 1.25),
        (1 / 3, "General", 1 / 3),
        (MOMENT, "m/d/yy", MOMENT),
    ],
)
def test_round_as_displayed(number, code, rounded):
    assert round_as_displayed(number, code) == rounded
