"""A volatile custom function is called for each cell and each element, however alike they are."""

from itertools import count

import pytest

from tests.support import book_with


def counting_book():
    book, calls = book_with(), count(1)

    @book.function(volatile=True)
    def tick() -> float:
        return next(calls)

    @book.function(volatile=True)
    def tick_after(start: float) -> float:
        return start + next(calls)

    return book


@pytest.mark.parametrize("cells", [2, 20, 3000])
@pytest.mark.parametrize("formula", ["=TICK()", "=TICK_AFTER(0)", "=IF(ROW()>0,TICK())", "=LAMBDA(x,TICK())(1)"])
def test_each_copy_has_its_own_call(formula, cells):
    book = counting_book()
    book[f"A1:A{cells}"] = formula
    assert len(set(book.array(f"A1:A{cells}").ravel())) == cells


def test_each_element_has_its_own_call():
    assert sorted(counting_book().evaluate("=TICK_AFTER({0,0,0})")[0]) == [1, 2, 3]
