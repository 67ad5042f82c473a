"""Following many changes at once reaches the cells that the engine would calculate again."""

import random

from tests.support import book_with, inside
from xlstat_py.review.atlas import boxes_of
from xlstat_py.review.reach import Reach, Source
from xlstat_py.review.survey import Survey


def test_it_reaches_exactly_the_cells_that_move():
    rng = random.Random(3)
    formulas = ["={0}3+$A$1", "=SUM({0}$3:{0}3)", "=SUM({0}3:{0}$9)", "=SUM({0}2:{0}4)", "={0}2+A3", "={0}$5+1"]
    for _ in range(25):
        columns = {f"{own}3:{own}9": rng.choice(formulas).format(read) for read, own in zip("ABC", "BCD", strict=True)}
        book = book_with(A1=[rng.random() for _ in range(10)], **columns)
        with (space := inside(book)).call():
            survey = Survey(book)
            sources = [Source(boxes_of([space.locate(f"S!A{row}")])) for row in range(1, 11)]
            reached = [{survey.atlas.cell(at)[1:] for at in cells} for cells in Reach(survey.reads).reached(sources)]
        for row, cells in enumerate(reached, 1):
            (other := book.copy())[f"S!A{row}"] = 100
            rows, cols = (other.array("S!B3:D9") != book.array("S!B3:D9")).nonzero()
            assert cells == set(zip(rows + 2, cols + 1, strict=True)), (columns, row)
