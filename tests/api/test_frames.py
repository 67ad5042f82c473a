"""Frames and times from other libraries."""

from datetime import UTC, date, datetime, time, timedelta

import pandas
import polars
import pytest

import xlstat_py as xl
from tests.support import book_with


def test_each_column_of_a_polars_frame_keeps_its_type():
    frame = polars.DataFrame(
        {
            "day": [date(2027, 1, 1), None],
            "moment": [datetime(2027, 1, 1, 12), None],
            "clock": [time(6), None],
            "span": [timedelta(hours=36), None],
            "count": [3, None],
            "flag": [True, None],
            "text": ["7", None],
        }
    )
    book = book_with(A1=frame, J1=frame.select("day", "count"), M1=frame["day"], O1=frame.select("flag", "count"))
    assert book.evaluate("=A1:G1") == [[46388, 46388.5, 0.25, 1.5, 3, True, "7"]]
    assert book.evaluate("=J1&K1&M1&O1") == "46388346388TRUE"
    assert book.evaluate("=COUNTA(2:2)") == 0


@pytest.mark.parametrize(
    "value",
    [
        datetime(2027, 1, 1, tzinfo=UTC),
        time(9, tzinfo=UTC),
        pandas.Series(pandas.date_range("2027-01-01", periods=2, tz="Europe/Paris")),
        polars.DataFrame({"at": [datetime(2027, 1, 1, tzinfo=UTC)]}),
    ],
)
def test_a_time_zone_is_refused_with_what_to_write(value):
    with pytest.raises(xl.InputError, match=r"time zone.*tzinfo=None"):
        book_with(A1=value)
