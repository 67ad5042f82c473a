"""Series that the model fits exactly, and results that Excel stored for noisy ones."""

import random
from itertools import accumulate

import pytest

from tests.support import DIV0, NA, NUM, assert_value, book_with

CELLS = {
    "A1": [10, 12, 14, 11, 12, 14, 16, 13, 14, 16, 18, 15, 16, 18, 20, 17],
    "B1": list(range(1, 17)),
    "C1": [f"=DATE(2023,{month},1)" for month in range(1, 17)],
    "D1": [f"=DATE(2023,{month + 1},0)" for month in range(1, 17)],
}
UNTIDY = "{3,3,1,2,3,2,1,3,2,1},{3,7,5,6,7,8,1,3,4,9}"


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=FORECAST.ETS(6,{10,12,14,16,18},{1,2,3,4,5},0)", 20),
        ("=FORECAST.ETS({17,18,19,20,17.5},A1:A16,B1:B16)", [[18, 20, 22, 19, 19]]),
        ("=FORECAST.ETS(DATE(2024,7,1),A1:A16,C1:C16,4)", 22),
        ("=FORECAST.ETS(DATE(2024,6,30),A1:A16,D1:D16)", 20),
        (f"=FORECAST.ETS({{10,100,0.7,1,0}},{UNTIDY},4)", [[2, 2, 0.7, 1, NUM]]),
        (f"=FORECAST.ETS(2,{UNTIDY},4,{{0,1,2}})", [[0, 2, NUM]]),
        ("=FORECAST.ETS(1,{1,2,6,5},{1,1,1,2},0,1,{1,2,3,4,5,6,7,8})", [[3, 3, 3, 6, 2, 1, 9, NUM]]),
        ("=FORECAST.ETS(17,A1:A16,B1:B16,9000)", NUM),
        ("=FORECAST.ETS(17,A1:A16,B1:B15)", NA),
        ("=FORECAST.ETS(2,{10},{1})", DIV0),
        ("=FORECAST.ETS(9,{1,2,3},{1,2,3.4})", NUM),
        ("=FORECAST.ETS(99,{1,2,3},{1,2,90})", NUM),
        ("=FORECAST.ETS.SEASONALITY(A1:A16,B1:B16)", 4),
        ("=FORECAST.ETS.SEASONALITY({10,15,20,12,17,22,14,19,24,16,21,26},B1:B12)", 3),
        ("=FORECAST.ETS.SEASONALITY(B1:B16/10,B1:B16)", 0),
        (f"=FORECAST.ETS.SEASONALITY({UNTIDY})", 0),
        (f"=FORECAST.ETS.CONFINT(50,{UNTIDY},{{0,0.7,1,-1}},4)", [[0, 0, NUM, NUM]]),
        ("=FORECAST.ETS.CONFINT(5,A1:A16,B1:B16)", NUM),
        (f"=FORECAST.ETS.STAT({UNTIDY},{{0,4,5,6,7,8,9}},4)", [[NUM, 0, 0, 0, 0, 1, NUM]]),
    ],
)
def test_values(formula, expected):
    assert_value(formula, expected, **CELLS)


# From github.com/Odion254/Excel-Sales-Forecast-., AEAndrews1/Small-Excel-Projects,
# DhruvilPanchal205/Advanced-Excel-Projects and Smaity16/Advanced_Excel_Project.
RISING = [45, 56, 61, 78, 85, 90, 91, 98, 104, 118, 120, 140, 130, 130, 137, 148, 159, 166]
QUARTERS = [5012, 6258, 5548, 4258, 3789, 5663, 3999, 3523, 3789, 6587, 3946, 3889, 4199, 6689, 5123, 4899]
GROWING = [98997, 114698, 124669, 99765, 87992, 89992, 134675, 105999]
GROWING += [95888, 109889, 175669, 109885, 113225, 149889, 175998, 142550]
NOISE = [25475, 26390, 10001, 77350, 93853, 35455, 45755, 14024, 54377, 20894, 39146, 96274, 97320, 29157, 19423, 81330]
NOISE += [87054, 89418, 91697, 99911, 37589, 19431, 81075, 13234, 29586, 80748, 66884, 88609, 98529, 26220, 43349]


@pytest.mark.parametrize(
    ("values", "timeline", "formula", "expected"),
    [
        ([22992, 24001, 26558, 25446], "=ROW()", "ETS(5,A:A,B:B)", 26859.76114072718),
        ([22992, 24001, 26558, 25446, 26859.76114072718], "=ROW()", "ETS(6,A:A,B:B)", 26922.593568760843),
        (NOISE, "=45291+ROW()", "ETS(45337,A:A,B:B)", 58763.45446898983),
        (RISING, "=DATE(2020,ROW(),1)", "ETS(44378,A:A,B:B)", 172.51824336038854),
        (RISING, "=DATE(2020,ROW(),1)", "ETS.CONFINT(44378,A:A,B:B)", 185.1397705488074 - 172.51824336038854),
        (QUARTERS, "=DATE(2019,3*ROW()+1,0)", "ETS({45016,45108},A:A,B:B)", [[4660.38385039794, 6833.926685558303]]),
        (GROWING, "=DATE(2021,3*ROW()+1,0)", "ETS({45838,45839},A:A,B:B)", [[173126.20038627624, 173518.51357118055]]),
        (GROWING, "=DATE(2021,3*ROW()+1,0)", "ETS.CONFINT(45838,A:A,B:B,0.9)", 30294.869050444762),
    ],
)
def test_stored_results(values, timeline, formula, expected):
    assert_value(f"=FORECAST.{formula}", expected, A1=values, B1=[timeline] * len(values))


def test_a_wandering_series_has_no_season_for_a_small_bump_in_its_correlations():
    rng = random.Random(1)
    walk = list(accumulate(rng.gauss(0, 1) for _ in range(230)))
    rows = [[level + 1.5 * (day % 7 == 0), day] for day, level in enumerate(walk)]
    assert_value("=FORECAST.ETS.SEASONALITY(A:A,B:B)", 0, A1=rows)


def test_a_noisy_season_is_recovered():
    def truth(month):
        return 100 + month / 2 + (9, 4, -3, -8, -12, -5, 0, 6, 14, 7, -2, -10)[month % 12]

    rng = random.Random(1)
    book = book_with(A1=[[truth(month) + rng.gauss(0, 1), month] for month in range(240)])
    assert book.evaluate("=FORECAST.ETS.SEASONALITY(A:A,B:B)") == 12
    assert book.evaluate("=FORECAST.ETS(245,A:A,B:B)") == pytest.approx(truth(245), abs=1.5)
    assert book.evaluate("=FORECAST.ETS.STAT(A:A,B:B,7)") == pytest.approx(1, abs=0.2)
    [[near, far]] = book.evaluate("=FORECAST.ETS.CONFINT({240,300},A:A,B:B)")
    assert near == pytest.approx(1.96, abs=0.4)
    assert far > near
