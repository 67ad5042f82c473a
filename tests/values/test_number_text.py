"""Numbers to text and back. The long spellings are Excel's, as Apache POI tabulates them."""

from datetime import datetime

import pytest

from xlstat_py.values.environment import Environment
from xlstat_py.values.number_text import number_to_text, text_to_number
from xlstat_py.values.regions import Region


@pytest.mark.parametrize(
    ("number", "text"),
    [
        (-0.0, "0"),
        (756.0, "756"),
        (0.1 + 0.2, "0.3"),
        (123.45678901234568, "123.456789012346"),
        (7.123456e-09, "0.000000007123456"),
        (1.2345678901234567e-4, "0.000123456789012346"),
        (1.2345678901234568e-5, "1.23456789012346E-05"),
        (5.6789012345e-8, "0.000000056789012345"),
        (5.67890123456e-8, "5.67890123456E-08"),
        (1.2345678901234568e15, "1234567890123460"),
        (-1.2345678901234567e19, "-12345678901234600000"),
        (1.2345678901234568e20, "1.23456789012346E+20"),
        (1.2345678901234576e100, "1.2345678901235E+100"),
        (2e-50, "2E-50"),
    ],
)
def test_number_to_text(number, text):
    assert number_to_text(number) == text


def read(text, date1904=False, **region):
    environment = Environment(now=datetime(2024, 6, 1))
    environment.date1904, environment.region = date1904, Region(**region)
    with environment.active():
        return text_to_number(text)


@pytest.mark.parametrize(
    ("number", "texts"),
    [
        (1234.5, ["1234.5", " +1234.5 ", "1,234.50", "$1,234.5", "1234.5€", "1.2345E3", "1234 1/2", "１２３４.５"]),
        (-12, ["-12", "- 12", "(12)", "($12)", "-$12", "$-12", "-1200%"]),
        (0.4, [".4", "40%", "40 %", "4e-1"]),
        (123456789076754000000.0, ["123456789076754945682.2"]),
        (45366, ["2024-03-15", "2024/3/15 ", "3/15/2024", "3-15-24", "3/15", "2024年3月15日", "3月15日"]),
        (45366, ["15-Mar-2024", "15 March 24", "March 15, 2024", "15mar2024", "Mar 15", "15-Mar", "2024-Mar-15"]),
        (45352, ["March 2024", "Mar-2024", "3/2024", "2024-03", "2024年3月", "1March"]),
        (11414, ["Apr-31"]),
        (10959, ["1/1/30"]),
        (47119, ["1/1/29"]),
        (60, ["2/29/1900"]),
        (0.5625, ["13:30", "13:30:00 ", "1:30 PM", "1:30 p", "13时30分", "下午1:30", "12:90"]),
        (0.0, ["12:00 AM", "12 am", "0:00"]),
        (1.5, ["36:00"]),
        (90.5 / 86400, ["0:01:30.5", "1:30.5"]),
        (45366.75, ["2024-03-15 18:00", "3/15/2024 6 PM", "March 15, 2024 6:00 PM", "18:00 3/15/2024"]),
    ],
)
def test_text_to_number(number, texts):
    assert {text: read(text) for text in texts} == dict.fromkeys(texts, number)


@pytest.mark.parametrize(
    "text",
    [
        *("", " ", "abc", "TRUE", "A1", "1e", "1e400", "1 2", "12,34", "1.2.3", "--1", "(-1)", "(1", "$5%", "1 1/0"),
        *("inf", "nan", "1_000", "\xa01", "٣", "9" * 400, "May", "Item 3", "13/13/2024", "2023-02-29", "12/31/1899"),
        *(
            " 2024-01-10 ",
            " 10:00 ",
            "2024-03-15T06:00:00",
            "2024年03月15",
            "13:30 PM",
            "1:30PM",
            "25:61",
            "31-APR",
            "30 Feb",
        ),
    ],
)
def test_text_that_is_no_number(text):
    assert read(text) is None


def test_dates_follow_the_date_system_and_the_region():
    assert read("2024-03-15", date1904=True) == 45366 - 1462
    assert read("1903-12-31", date1904=True) is None
    assert read("2/3/2023", order="dmy") == 44987
    assert read("24-3-15", order="ymd") == 45366
