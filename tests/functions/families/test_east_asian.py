import pytest

from tests.support import NUM, assert_value, book_with, inside
from xlstat_py.values.region_data import region_named


@pytest.mark.parametrize(
    ("formula", "japanese", "chinese"),
    [
        ("=NUMBERSTRING(123,1)", "百二十三", "一百二十三"),
        ("=NUMBERSTRING(12345,2)", "壱萬弐阡参百四拾伍", "壹万贰仟叁佰肆拾伍"),
        ("=NUMBERSTRING(120,3)", "一二〇", "一二〇"),
        ("=DATESTRING(DATE(2020,5,1))", "令和02年05月01日", "20年05月01日"),
    ],
)
def test_words_follow_the_region(formula, japanese, chinese):
    assert_value(formula, japanese)
    book = book_with()
    inside(book).environment.region = region_named("zh-CN")
    assert book.evaluate(formula) == chinese


@pytest.mark.parametrize("formula", ["=NUMBERSTRING(-1,1)", "=NUMBERSTRING(1,4)", "=DATESTRING(-1)"])
def test_refused(formula):
    assert_value(formula, NUM)
