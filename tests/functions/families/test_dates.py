"""Dates, spans and working days. Expected values are Microsoft's examples, Excel's stored results or counted days."""

from datetime import datetime

import pytest

import xlstat_py as xl
from tests.support import DIV0, NUM, VALUE, assert_value, book_with, inside

CASES = {
    "DATE(2008,14,2)": 39846,
    "DATE(108,1,-15)": 39432,
    "DATE(1900,2,29)": 60,
    "DATE(0,1,0)": 0,
    "DATE(2025.9999999,6,15)": 46188,
    "DATE(9999,13,-1)": NUM,
    "DATE(-1,1,1)": NUM,
    "DATE(2020,1E+300,1)": NUM,
    "TIME(16,48,10)": 60490 / 86400,
    "TIME(12,-2,10)": 0.49872685185185184,
    "TIME(27,0,0)": 0.125,
    "TIME(1,1,0.999999)": 3660 / 86400,
    "TIME(1,1,0.9999999)": 3661 / 86400,
    "TIME(-1,1,1)": NUM,
    "TIME(0,0,32768)": NUM,
    "YEAR({0,39634})": [[1900, 2008]],
    'MONTH("15-Apr-2011")': 4,
    "DAY({0,60,40000.9999999,-5,2958466})": [[0, 29, 7, NUM, NUM]],
    "HOUR({0.75,1.4,0.999999999,-1})": [[18, 9, 0, NUM]],
    "MINUTE(0.44)": 33,
    "SECOND(0.999)": 34,
    "EDATE(DATE(2024,1,31),{1,-2,1.9})": [[45351, 45260, 45351]],
    "EDATE(TRUE,0)": VALUE,
    "EDATE(1,-2)": NUM,
    "EOMONTH(44987,{7,-4.7})": [[45230, 44895]],
    "EOMONTH(0,0)": 31,
    "EOMONTH(DATE(9999,12,1),1)": NUM,
    "WEEKDAY(DATE(2008,2,14),{1,2,3,11,14,17,4,0})": [[5, 4, 3, 4, 1, 5, NUM, NUM]],
    "WEEKDAY(0)": 7,
    "WEEKNUM(DATE(2012,3,9),{1,2,21,3})": [[10, 11, 10, NUM]],
    "WEEKNUM(0)": 0,
    "ISOWEEKNUM({1,44927,45657})": [[52, 52, 1]],
    'DATEVALUE("8/22/2011 2:24 PM")': 40777,
    'DATEVALUE("45383")': VALUE,
    'TIMEVALUE("2:24 AM")': 0.1,
    'TIMEVALUE("30:00")': 0.25,
    'DAYS("15-MAR-2021","1-FEB-2021")': 42,
    "DAYS(-5,1)": NUM,
    "DAYS360(45351,45716)": 358,
    "DAYS360(45658,45688,{FALSE,TRUE})": [[30, 29]],
    "YEARFRAC(39508,39691,{0,1,2,3,4,5})": [[0.5, 0.5, 183 / 360, 183 / 365, 179 / 360, NUM]],
    "YEARFRAC(45386,36015,1)": 25.65574934090448,
    "YEARFRAC(44988,45350,1)": 362 / 365,
    "YEARFRAC(44988,45351,1)": 363 / 366,
    'DATEDIF("6/1/2001","8/15/2002",{"Y","m","D","YM","YD","MD","X"})': [[1, 14, 440, 2, 75, 14, NUM]],
    'DATEDIF("2000/2/29",{"2000/3/8","2002/3/8"},"YD")': [[8, 7]],
    'DATEDIF(2,1,"D")': NUM,
    'NETWORKDAYS("10/1/2012","3/1/2013")': 110,
    'NETWORKDAYS("10/1/2012","3/1/2013",{"11/22/2012","12/4/2012","1/21/2013"})': 107,
    "NETWORKDAYS({45292,45296,45297},45292)": [[1, -5, -5]],
    "NETWORKDAYS(1,9,{2,#DIV/0!})": DIV0,
    "NETWORKDAYS(1,9,TRUE)": VALUE,
    "NETWORKDAYS.INTL(DATE(2006,2,28),DATE(2006,1,31))": -21,
    'NETWORKDAYS.INTL(DATE(2006,1,1),DATE(2006,2,1),7,{"2006/1/2","2006/1/16"})': 22,
    'NETWORKDAYS.INTL(DATE(2006,1,1),DATE(2006,2,1),"0010001",{"2006/1/2","2006/1/16"})': 20,
    'NETWORKDAYS.INTL(1,9,"1111111")': 0,
    'NETWORKDAYS.INTL(1,9,"011")': VALUE,
    "NETWORKDAYS.INTL(45658,46023,)": 262,
    "NETWORKDAYS.INTL(45658,46023,A1)": NUM,
    "WORKDAY(DATE(2008,10,1),151)": 39933,
    'WORKDAY(DATE(2008,10,1),151,{"11/26/2008","12/4/2008","1/21/2009"})': 39938,
    "WORKDAY(45297,{1,0,-1},A:A)": [[45299, 45297, 45296]],
    "WORKDAY(0,10)": 13,
    "WORKDAY(2958465,{1,1E+99})": [[NUM, NUM]],
    "WORKDAY.INTL(DATE(2012,1,1),90,11)": 41013,
    "WORKDAY.INTL(DATE(2012,1,1),30,17)": 40944,
    "WORKDAY.INTL(45667,10,TRUE)": 45681,
    "WORKDAY.INTL(1,30,0)": NUM,
    'WORKDAY.INTL(1,30,"1111111")': VALUE,
}


@pytest.mark.parametrize("formula", CASES)
def test_value(formula):
    assert_value("=" + formula, CASES[formula])


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=DATE(2024,3,15)", 43904),
        ("=YEAR(0)", 1904),
        ("=WEEKDAY(0)", 6),
        ("=WORKDAY(0,1)", 3),
        ("=DATE(1903,1,1)", NUM),
    ],
)
def test_1904_system(formula, expected):
    book = book_with()
    inside(book).environment.date1904 = True
    assert book.evaluate(formula) == expected


def test_the_clock():
    book = xl.Workbook(now=datetime(2024, 3, 15, 18))
    book.add_sheet("S")
    assert (book.evaluate("=NOW()"), book.evaluate("=TODAY()")) == (45366.75, 45366)
