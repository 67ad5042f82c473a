"""Some libraries drop the results of formulas but copy charts, whose titles still show how Excel wrote numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from ...editing.chart_caches import charts_of
from ...model.book import Book
from ...syntax.address_text import parse_range, split_sheet
from ...values.cells import is_pending
from ...values.errors import InputError
from ...values.regions import Finding

_DECIMAL = r"(?<![\d.,])\d+([.,])(?:\d\d?|\d{4,})(?![.,]?\d)"
"""Neither a date nor a thousand."""
_JOINS_TEXT = r"&|CONCAT|TEXT"


def _lost_results(book: Book) -> Iterator[str]:
    """Of formulas that put text together, and have no decimal of their own in it."""
    for _, chart in charts_of(book, book.parts):
        for reference in book.parts.tree(chart).iter("{*}strRef"):
            name, cells = split_sheet(reference.findtext("{*}f") or "")
            sheet, rect = book.sheet(name or ""), parse_range(cells.replace("$", ""))
            if sheet and rect and rect.size == 1 and (block := book.block_at(sheet, rect.top, rect.left)):
                formula, stored = block.shape.text, sheet.store.window(sheet.store.stored, rect)
                if is_pending(stored).all() and re.search(_JOINS_TEXT, formula) and not re.search(_DECIMAL, formula):
                    yield reference.findtext(".//{*}v") or ""


def by_chart_texts(book: Book, hinted: Finding) -> Finding:
    marks: set[str] = set()
    if any(sheet.has_formulas and is_pending(sheet.store.stored).any() for sheet in book.sheets):
        with suppress(InputError):  # A damaged chart is no reason to stop a formula.
            marks = {mark for text in _lost_results(book) for mark in re.findall(_DECIMAL, text)}
    if not marks or hinted.region.decimal in marks:
        return hinted
    return Finding(hinted.region.with_other_marks(), "its charts hold numbers written so", hinted.doubts)
