"""Results recorded from Excel, from tests/oracle in github.com/libraz/formulon, unless a test says otherwise."""

import pytest

from tests.support import CALC, NA, NUM, VALUE, assert_value

RECORDED = {
    "TYPE(INDEX({1},1))": 1,
    "TYPE(ABS(INDEX({1},1)))": 1,
    'GROUPBY({"a"},{1},LAMBDA(v,INDEX(v,1)),,0)': [["a", 1]],
    'GROUPBY({"a"},{1},LAMBDA(v,v),,0)': [["a", VALUE]],
    'GROUPBY({"a"},{1},LAMBDA(v,LAMBDA(x,x)),,0)': [["a", CALC]],
    'XMATCH("12",{123;"x123"},3)': 1,
    'XMATCH("TRUE",{TRUE;"TRUE"},3)': 1,
    'XMATCH("b",{"abc";"abc"},3,-1)': 2,
    'NUMBERVALUE("1.234.567,5",",")': 1234567.5,
    'NUMBERVALUE("1.5",":")': 1.5,
    'NUMBERVALUE("1,500",".",";")': 1500,
    'NUMBERVALUE("1,5",".",";")': VALUE,
    'NUMBERVALUE("%")': 0,
    'NUMBERVALUE(",,")': 0,
    "AVERAGE(0.5,-0.4,-0.1)": 0,
    'VALUE("0,123")': VALUE,
    'VALUE("043,472")': 43472,
    # From docs/excel-semantics in github.com/steveash/rustsheet.
    'SUBSTITUTE("aaa","aa","x",{1,2,3})': [["xa", "ax", "aaa"]],
    'SUBSTITUTE("ababab","abab","x",2)': "abx",
    'SEARCH({"","*"},"abc",4)': [[VALUE, VALUE]],
    'FIND("","abc",4)': 4,
    "YIELD(DATE(2024,3,1),DATE(2024,8,31),0.06,90,100,1,0)": 0.2791614406020427,
}
POWERS = {
    "8^(1/3)": 1.9999999999999998,
    "27^(1/3)": 2.9999999999999996,
    "POWER(1000,1/3)": 9.999999999999998,
    "2^0.5": 1.4142135623730951,
    "2^1.5": 2.82842712474619,
    "1.0001^1000": 1.105165392603197,
}


@pytest.mark.parametrize("formula", RECORDED)
def test_recorded(formula):
    assert_value(f"={formula}", RECORDED[formula])


@pytest.mark.parametrize("formula", POWERS)
def test_powers_to_the_last_bit(formula):
    assert_value(f"={formula}", POWERS[formula], rel=0)


@pytest.mark.parametrize(
    "formula", ["INDEX({1,2,3},0.3/0.1)", "VLOOKUP(1,{1,2,3},0.3/0.1,0)", "ROWS(SEQUENCE(0.3/0.1))"]
)
def test_rounding_noise_does_not_shift_a_position(formula):
    """The expected value is exact arithmetic."""
    assert_value(f"={formula}", 3)


def test_an_element_of_an_array_ends_a_recursion():
    """The expected value is exact arithmetic."""
    assert_value("=LET(f,LAMBDA(g,n,IF(INDEX({1,1,0},n)=0,n,g(g,n+1))),f(f,1))", 3)


@pytest.mark.parametrize(("formula", "expected"), [("DOLLAR(-0.001)", "($0.00)"), ('DATEVALUE("Jan 2 2026")', VALUE)])
def test_reported(formula, expected):
    """As the authors of another engine, unluminous-sheet, report from driving Excel."""
    assert_value(f"={formula}", expected)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ('AND(IF(TRUE,)="",IF(TRUE,)=0,CHOOSE(1,)=FALSE)', True),
        ("ROWS(VSTACK({1;2},NA(),{3;4}))", NA),
        ("DATE(2000,32766,1)", 1033789),
        ("DATE(2000,32767,1)", NUM),
        ("DATE(9999,-32767,1)", 1960745),
        ("DATE(9999,-32768,1)", NUM),
        ("DATE(2000,1,-32769)=DATE(2000,1,32767)", True),
        ('0+" 10:00 "', VALUE),
        ('(VALUE(" 6:00 ")&TIMEVALUE(" 6:00"))="0.250.25"', True),
    ],
)
def test_recorded_by_rustsheet(formula, expected):
    """From docs/excel-semantics in github.com/steveash/rustsheet."""
    assert_value(f"={formula}", expected)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        # From verification/2026-10-03-windows-functions in github.com/AkiraMisawa/ex-grid.
        ("MROUND({0.15,0.35,6.05,7.05},0.1)", [[0.2, 0.4, 6, 7.1]]),
        # From fixtures/reference/calc in github.com/Jordan-Hall/open365.
        ('VALUE(" 2024-03-15")', 45366),
        ('DATEVALUE("  2024-03-15  ")', 45366),
        ('" 2024-03-15"+0', VALUE),
        ('"a\'b"<"ab"', False),
    ],
)
def test_recorded_on_windows(formula, expected):
    assert_value(f"={formula}", expected)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("WEEKNUM(45297.999995)", 2),
        ("YEARFRAC(44990,44999.999995,2)", 10 / 360),
        ('DATEDIF(44990,44999.999995,"d")', 9),
        ('TEXTSPLIT("a, b,c",{",",", "})', [["a", "b", "c"]]),
        ('TEXTAFTER("a, b",{",",", "})', "b"),
    ],
)
def test_rules_that_open365_measured(formula, expected):
    """The values follow from rules in its docs/testing/calc-conformance.md, and are not recordings themselves."""
    assert_value(f"={formula}", expected)


def test_an_array_from_if_has_zeros_for_blanks():
    """From general knowledge of MIN(IF(...)), not from a recording."""
    assert_value("=AVERAGE(IF(A1:A3>0,B1:B3))", 3, A1=[1, 1, 1], B1=4, B3=5)
