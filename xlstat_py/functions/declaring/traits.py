"""Flags of built-in functions that their declarations do not state. `Function` says what each means."""

from __future__ import annotations

from typing import Any

_WITH_BASIS = """
ACCRINT ACCRINTM AMORDEGRC AMORLINC COUPDAYBS COUPDAYS COUPDAYSNC COUPNCD COUPNUM COUPPCD DISC DURATION INTRATE
MDURATION ODDFPRICE ODDFYIELD ODDLPRICE ODDLYIELD PRICE PRICEDISC PRICEMAT RECEIVED YEARFRAC YIELD YIELDDISC YIELDMAT
"""
_DATABASES = "DAVERAGE DCOUNT DCOUNTA DGET DMAX DMIN DPRODUCT DSTDEV DSTDEVP DSUM DVAR DVARP"
_REFERRING = """
ANCHORARRAY CHOOSE DROP IF IFS INDEX INDIRECT OFFSET REDUCE SINGLE SWITCH TAKE TRIMRANGE XLOOKUP
_TRO_ALL _TRO_LEADING _TRO_TRAILING
"""
_FLAGS: list[tuple[str, dict[str, Any]]] = [
    ("SUM SUMPRODUCT COUNT", {"equal_rows": "add up"}),
    ("MAX MIN AND OR", {"equal_rows": "count once"}),
    ("MATCH", {"equal_rows": "first is found"}),
    ("IF IFERROR", {"by_element": True}),
    (_WITH_BASIS, {"options_first": True}),
    (_REFERRING, {"gives_reference": True}),
    ("AREAS COLUMN ROW", {"references": (0,)}),
    ("RANK RANK.AVG RANK.EQ", {"references": (1,)}),
    (_DATABASES, {"references": (0, 2)}),
    ("SUBTOTAL", {"references": range(1, 255)}),
    ("AGGREGATE", {"references": range(4, 255)}),
    ("GETPIVOTDATA", {"references": ()}),
    ("MOD", {"lotus": "lotus MOD"}),
    ("VLOOKUP", {"lotus": "lotus VLOOKUP"}),
    ("HLOOKUP", {"lotus": "lotus HLOOKUP"}),
]
TRAITS: dict[str, dict[str, Any]] = {}
for _names, _flags in _FLAGS:
    for _name in _names.split():
        TRAITS.setdefault(_name, {}).update(_flags)
