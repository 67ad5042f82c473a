"""What must hold for any text that is given as a formula."""

import warnings
from datetime import datetime

import numpy as np

import xlstat_py as xl
from tests.packages import defined, package, rows, worksheet
from tests.support import inside
from xlstat_py.syntax.copies import FormulaIndex
from xlstat_py.syntax.parser import parse_stored
from xlstat_py.syntax.shape import NUMBER
from xlstat_py.syntax.skeletons import END, Skeletons
from xlstat_py.syntax.tree import Reference, walk
from xlstat_py.xlsx.reading.strings import encode_units

PIECES = [
    *["A1", "$B$2", "C$3", "a1", "A1:B2", "A:A", "$1:2", "S!A1", "'S'!B2", "S:S!A1", "[1]S!D4", "XFE1", "A0", "B1#"],
    *["1", "25", "0.5", ".5", "1E5", "1.5E-3", "007", "123456789", '"A1 2"', '""', '"1"', "#REF!", "#N/A", "TRUE"],
    *["Rate", "x", "T1[Col 1]", "[#All]", "[@x]", "数据!C3", "{1,2;3,4}", "_xlfn.", "_xlpm.", "_xlop.", "_xleta."],
    *["SUM(", "IF(", "LET(", "LAMBDA(", "INDEX(", "OFFSET(", "INDIRECT(", "MAP(", "SINGLE(", "ANCHORARRAY("],
    *"()[]{}'\"!:,;#@%&=<>+-*/^ .$\n",
]
SAMPLES = [
    "SUM($A1:B$2,C:C,1:$2)&\"A1\"&'S'!B2*1.50%",
    "LET(x,A1,f,LAMBDA(a,[b],a+x),f(2))",
    "IF(A1>=-2^2,{1,-2.5;TRUE,#N/A},@A1:A3)",
    "SUM((A1:B2 B1:C2,A1),INDEX(A:A,2):B2,Rate)",
    "T1[[#This Row],[a]:[b]]&[1]S!A1&B1#",
]
_CELLS = {"A1": 2, "A2": "text", "B1": -0.5, "B2": True, "C1": "#DIV/0!"}
_FIXED = {"now": datetime(2027, 1, 31), "seed": 1}


def _open(**cells):
    return xl.load(package(worksheet(rows(**_CELLS, **cells)), tail=defined(Rate="S!$A$1")), **_FIXED)


def _calculated(book):
    faults = [cell.reason for cell in book.calculate() if "fault" in cell.reason]
    assert not faults, faults
    return book["E5:G7"]


def _copies_agree_with_the_parser(text):
    texts = [text, text.translate(str.maketrans("1234AB", "2913BC")), text]
    places = np.arange(len(texts))
    index = FormulaIndex()
    numbers = index.add(Skeletons.of(b"".join(each.encode() + END for each in texts)), places, places)
    for each, place, number in zip(texts, places.tolist(), numbers, strict=True):
        (shape, params), alone = index.formulas[number], parse_stored(each)
        assert (shape.tree, params) == (alone.tree, alone.params_at(place, place))


def _reaches_far(shape):
    """Such a range only makes a long spill."""
    references = [node for node in walk(shape.tree) if isinstance(node, Reference)]
    is_far = any(slot.kind != NUMBER and slot.value > 40 for slot in shape.slots)
    return ":" in shape.text and (
        is_far or any(node.first_row is None or node.first_col is None for node in references)
    )


def check(text):
    """It is refused with a cause or calculated without a fault, and means the same once it is saved or shown."""
    shape = parse_stored(text)
    assert (shape.tree is None) == bool(shape.problem)
    _copies_agree_with_the_parser(text)
    if shape.tree is None:
        return
    assert shape.render(shape.params_at(4, 4), 4, 4) == text
    if _reaches_far(shape):
        return
    with warnings.catch_warnings(action="ignore", category=xl.UncalculatedWarning):
        _calculated(_open(E5=(None, encode_units(text))))
        book = _open()
        try:
            book["E5"] = "=" + text.removeprefix("=")
        except xl.InputError:
            return
        values, retyped = _calculated(book), _open()
        saved = xl.load(book.to_bytes(), **_FIXED)
        assert saved.formula("E5") == book.formula("E5")
        # An edit draws random numbers anew, so a fresh load with the same seed has others.
        assert _calculated(saved) == values or "RAND" in text.upper()
        # Without its prefix, a name such as _xlpm.b may read as a column. So it does in Excel.
        stored = inside(book).model.block_at(inside(book).model.sheets[0], 4, 4).text(4, 4)
        retyped["E5"] = book.formula("E5")
        assert _calculated(retyped) == values or "_xl" in text or ":_xl" in stored
