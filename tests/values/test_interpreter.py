"""A call leaves Python as it found it, and a loop over workbooks does not pile them up."""

import gc
import sys
import weakref

import pytest

import xlstat_py as xl
from tests.packages import package, rows
from tests.support import inside
from xlstat_py.values import interpreter


@pytest.fixture
def thresholds():
    before = gc.get_threshold()
    yield
    gc.set_threshold(*before)


@pytest.mark.parametrize(("usual", "raised"), [(650, 100_000), (0, 0), (10**6, 10**6)])
def test_the_settings_hold_only_during_a_call(thresholds, usual, raised):
    gc.set_threshold(usual, 9, 8)
    book, limit = xl.load(package(rows(A1=(0, "SETTING()")))), sys.getrecursionlimit()
    book.function(lambda: gc.get_threshold()[0], name="SETTING")
    assert book["A1"] == raised
    assert (gc.get_threshold(), sys.getrecursionlimit()) == ((usual, 9, 8), limit)


@pytest.mark.parametrize(("large", "is_freed"), [(100, True), (10**12, False)])
def test_a_large_workbook_that_was_dropped_is_freed_before_the_next(thresholds, monkeypatch, large, is_freed):
    gc.set_threshold(10**6)
    monkeypatch.setattr(interpreter, "_BYTES_BEFORE_COLLECTING", large)
    book = xl.load(data := package(rows(A1=(0, "1+1"))))
    assert book["A1"] == 2
    sheet = weakref.ref(inside(book).model.sheets[0])
    del book
    xl.load(data)
    assert (sheet() is None) == is_freed
