"""A formula as the formula bar of Excel in a region shows it."""

from __future__ import annotations

from ....syntax.tokens import FormulaError, tokenize
from ....values.function_words import function_words
from ....values.regions import LOGICAL_WORDS, Region


def in_region(formula: str, region: Region) -> str:
    """`formula` is the English one, with its `=`."""
    english = LOGICAL_WORDS["en"]
    if region.decimal == "." and region.logicals == english:
        return formula
    try:
        tokens = tokenize(formula)
    except FormulaError:
        return formula
    logicals = dict(zip(english, region.logicals, strict=True))
    functions = function_words(region.excel_language) | logicals
    pieces, done, in_array = [], 0, False
    for kind, text, start, _ in tokens:
        pieces.append(formula[done:start])
        done, in_array = start + len(text), kind == "{" or (in_array and kind != "}")
        if kind == "function":
            text = functions.get(text[:-1], text[:-1]) + "("
        elif kind == "name":
            text = logicals.get(text, text)
        elif kind == "number":
            text = text.replace(".", region.decimal)
        elif kind == "," and region.decimal == ",":
            text = "\\" if in_array else ";"
        pieces.append(text)
    return "".join(pieces)
