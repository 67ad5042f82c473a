"""The words that Excel adds to a pivot table. They are in its user's language, so they are learnt from the cells."""

from __future__ import annotations

from typing import NamedTuple

from ...values.cells import Scalar
from ...values.coercion import to_text
from ...values.number_formats import shown_in_cell

_ENGLISH = {
    "blank": "(blank)",
    "grand": "Grand Total",
    "grand of measure": "Total {0}",
    "default": "{0} Total",
    "of measure": "{0} {1}",
    **{kind: f"{{0}} {word}" for kind, word in [("sum", "Sum"), ("countA", "Count"), ("avg", "Average")]},
    **{kind: f"{{0}} {word}" for kind, word in [("max", "Max"), ("min", "Min"), ("product", "Product")]},
    **{kind: f"{{0}} {word}" for kind, word in [("count", "Count Nums"), ("stdDev", "StdDev"), ("var", "Var")]},
    **{kind: f"{{0}} {word}" for kind, word in [("stdDevP", "StdDevp"), ("varP", "Varp")]},
}
_DATE_CODES = [
    mark.join(order.split())
    for order in ("m d yyyy", "dd mm yyyy", "d m yyyy", "mm dd yyyy", "yyyy mm dd", "yyyy m d", "d mm yyyy", "m d yy")
    for mark in ("\\/", "\\-", "\\.")
]


class Caption(NamedTuple):
    kind: str
    parts: tuple[Label, ...] = ()


class Formatted(NamedTuple):
    """An item that is a number. Its cell holds the number, or in some layouts the text that it shows as."""

    field: int
    number: float
    code: str
    is_date: bool


Label = Caption | Formatted | Scalar


def date_label(serial: float, code: str) -> str:
    return shown_in_cell(serial, code)


def date_code(examples: list[tuple[float, str]]) -> str | None:
    """The short date of some region that gives these texts."""
    return next((code for code in _DATE_CODES if all(date_label(n, code) == text for n, text in examples)), None)


class Wording:
    def __init__(self) -> None:
        self._patterns: dict[str, str] = {}
        self._codes: dict[int, str] = {}
        """The number format of each field whose items stand in their cells as text."""

    def learn(self, labels: list[tuple[Label, Scalar]]) -> None:
        """From what the cells hold in the place of each label."""
        examples: dict[int, list[tuple[Formatted, str]]] = {}
        for label, held in labels:
            if isinstance(label, Formatted) and isinstance(held, str):
                examples.setdefault(label.field, []).append((label, held))
        for field, found in examples.items():
            code = found[0][0].code
            if found[0][0].is_date and any(shown_in_cell(each.number, code) != text for each, text in found):
                code = date_code([(each.number, text) for each, text in found]) or code
            self._codes[field] = code
        # Captions that stand alone come first, since others hold them.
        captions = [(label, held) for label, held in labels if isinstance(label, Caption) and isinstance(held, str)]
        for caption, held in sorted(captions, key=lambda pair: len(pair[0].parts)):
            if caption.kind in _ENGLISH and caption.kind not in self._patterns:
                self._learn_pattern(caption, held)

    def _learn_pattern(self, caption: Caption, held: str) -> None:
        parts = list(map(self.text, caption.parts))
        if held == _ENGLISH[caption.kind].format(*parts):
            self._patterns[caption.kind] = _ENGLISH[caption.kind]
        elif all(held.count(part) == 1 for part in parts) and not set("{}") & set(held):
            for at, part in enumerate(parts):
                held = held.replace(part, chr(at + 1))
            self._patterns[caption.kind] = held.replace("\1", "{0}").replace("\2", "{1}")

    def text(self, label: Label) -> str:
        if isinstance(label, Formatted):
            return shown_in_cell(label.number, self._codes.get(label.field, label.code))
        value = self.value(label)
        return to_text(value) if isinstance(value, float | bool) else str(value)

    def value(self, label: Label) -> Scalar:
        """What its cell holds."""
        if isinstance(label, Caption) and label.kind == "own":
            return self.text(label.parts[1]).replace("?", self.text(label.parts[0]))
        if isinstance(label, Caption):
            return self._patterns.get(label.kind, _ENGLISH[label.kind]).format(*map(self.text, label.parts))
        if isinstance(label, Formatted):
            return self.text(label) if label.field in self._codes else label.number
        return to_text(label) if isinstance(label, bool) else label
