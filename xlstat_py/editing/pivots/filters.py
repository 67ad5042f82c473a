"""Which records a pivot table shows: report filters, hidden items, slicers, and filters by label, date or value."""

from __future__ import annotations

from collections import defaultdict
from itertools import accumulate

import numpy as np

from ...engine.evaluator import Evaluator
from ...model.document.trees import Element, is_on
from ...model.document.units import decode_units
from ...model.pivot_layouts import MEASURES
from ...values.cells import Mask, Scalar
from ...values.coercion import to_text, typed_value
from ...values.comparison import COMPARISONS, compare
from ...values.environment import pool
from ...values.errors import ExcelError
from ...values.wildcards import wildcard
from .definitions import Definition
from .sources import Unsupported
from .summaries import Summaries

_OPERATORS = {
    "equal": "=",
    "notEqual": "<>",
    "lessThan": "<",
    "lessThanOrEqual": "<=",
    "greaterThan": ">",
    "greaterThanOrEqual": ">=",
}
_BY_RANK = "count", "percent", "sum"


def _meets(value: Scalar, condition: Element, as_text: bool) -> bool:
    operator, text = _OPERATORS[condition.get("operator", "equal")], decode_units(condition.get("val", ""))
    if isinstance(value, ExcelError):
        return False
    if as_text and operator in ("=", "<>"):
        return wildcard(text).matches(to_text(value)) == (operator == "=")
    limit = text if as_text and isinstance(value, str) else typed_value(text)
    return (as_text or type(value) is float) and COMPARISONS[operator](compare(value, limit), 0)


def _passing(rule: Element, values: list[Scalar]) -> list[bool]:
    kind, conditions = rule.get("type", ""), rule.findall(".//{*}customFilter")
    if kind in _BY_RANK:
        return _leading(kind, rule.find(".//{*}top10"), values)
    if equal := rule.findall(".//{*}filters/{*}filter"):
        return [any(_meets(value, each, kind.startswith("caption")) for each in equal) for value in values]
    if not conditions or not kind.startswith(("caption", "value", "date")):
        raise Unsupported(f"it has a filter of the kind {kind!r}")
    joined = all if is_on(conditions[0].getparent(), "and") else any
    return [joined(_meets(value, each, kind.startswith("caption")) for each in conditions) for value in values]


def _leading(kind: str, top: Element, values: list[Scalar]) -> list[bool]:
    """Items that tie with the last one are kept too."""
    is_top, wanted = is_on(top, "top", True), float(top.get("val", 10))
    ranked = sorted((value for value in values if type(value) is float), reverse=is_top)
    if not ranked:
        return [False] * len(values)
    reached = range(1, len(ranked) + 1) if kind == "count" else accumulate(ranked)
    wanted *= sum(ranked) / 100 if kind == "percent" else 1
    last = next((value for value, total in zip(ranked, reached, strict=True) if total >= wanted), ranked[-1])
    return [type(value) is float and (value >= last if is_top else value <= last) for value in values]


def allowed_items(pivot: Definition, field: int) -> Mask:
    """By all that does not depend on figures."""
    allowed = np.array([not is_on(item, "h") for item in pivot.items[field]], np.bool_)
    for rule in pivot.root.iterfind(f"{{*}}filters/{{*}}filter[@fld='{field}']"):
        if rule.get("type", "").startswith("caption"):
            allowed &= _passing(rule, [pivot.value(field, at) for at in range(len(allowed))])
    return allowed


def filtered(pivot: Definition, evaluator: Evaluator) -> Summaries:
    kept, rules = np.ones(pivot.cache.size, np.bool_), pivot.root.findall("{*}filters/{*}filter")
    if any(is_on(field, "autoShow") for field in pivot.fields) and not rules:
        raise Unsupported("it has a top 10 filter of Excel 2003")
    pages = {int(page.get("fld")): page.get("item") for page in pivot.root.iterfind("{*}pageFields/{*}pageField")}
    for field in {*pages, *pivot.sliced, *pivot.axes[0], *pivot.axes[1]} - {MEASURES}:
        if (item := pages.get(field)) is not None and int(item) < len(pivot.items.get(field, ())):
            kept &= pivot.positions(field) == int(item)
        elif field in pivot.items and not (allowed := allowed_items(pivot, field)).all():
            kept &= allowed[pivot.positions(field)]
    by_value = [rule for rule in rules if rule.get("type", "").startswith(("value", *_BY_RANK))]
    for rule in rules:
        if rule not in by_value and not rule.get("type", "").startswith("caption"):
            pivot.require(field := int(rule.get("fld")))
            if (cells := pivot.cache.fields[field].cells) is None:
                raise Unsupported("it filters groups by date")
            kept &= _passing(rule, pool().unbox_all(cells))
    summaries = Summaries(pivot, kept, evaluator)
    for axis in pivot.axes:
        fields = [field for field in axis if field != MEASURES]
        for depth, field in enumerate(fields, 1):
            for rule in [rule for rule in by_value if int(rule.get("fld")) == field]:
                summaries = Summaries(pivot, _by_value(summaries, rule, tuple(fields[:depth])), evaluator)
    return summaries


def _by_value(summaries: Summaries, rule: Element, fields: tuple[int, ...]) -> Mask:
    """The items of the last field are compared within each item of the others."""
    (keys, groups), families = summaries.groups(fields), defaultdict(list)
    for key in keys:
        families[key[:-1]].append(key)
    passes, measure = np.zeros(len(keys), np.bool_), int(rule.get("iMeasureFld", 0))
    for family in families.values():
        values = [summaries.of(dict(zip(fields, key, strict=True)), measure) for key in family]
        passes[[keys[key] for key in family]] = _passing(rule, values)
    kept = summaries.kept.copy()
    kept[summaries.kept] = passes[groups]
    return kept
