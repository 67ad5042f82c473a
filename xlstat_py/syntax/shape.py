"""A formula with its references and numbers taken out as parameters."""

from typing import Any, NamedTuple, TypeAlias

from .addresses import MAX_COLS, MAX_ROWS, column_letters
from .tree import Node

ROW, COL, NUMBER = range(3)

Params: TypeAlias = tuple[Any, ...]
"""A number for each slot. A relative row or column is its distance from the formula's own cell."""


class Slot(NamedTuple):
    """Where a parameter stands in the text that the shape was parsed from, and its value there."""

    kind: int
    relative: bool
    start: int
    end: int
    value: float

    def origin(self, row: Any, col: Any) -> Any:
        """What the parameter is counted from, for a formula in this cell."""
        return (row if self.kind == ROW else col) if self.relative else 0


class Shape:
    """`tree` is None for text that could not be parsed, and `problem` then says why.

    With `lacks_prefix`, the tree is that of the text with the prefixes that files need.
    """

    __slots__ = ("__weakref__", "lacks_prefix", "problem", "slots", "text", "tree")

    def __init__(self, text: str, tree: Node | None, slots: list[Slot], problem: str = "") -> None:
        self.text, self.tree, self.slots, self.problem = text, tree, slots, problem
        self.lacks_prefix = False

    def params_at(self, row: int, col: int) -> Params:
        """The parameters of the parsed text when it stands in this cell."""
        return tuple([slot.value - slot.origin(row, col) for slot in self.slots])

    def outline(self) -> str:
        """The text without its parameters, which is the same for all formulas that differ only in those."""
        pieces, done = [], 0
        for kind, _, start, end, _ in self.slots:
            pieces += [self.text[done:start], "#" if kind == NUMBER else "?"]
            done = end
        return "".join(pieces) + self.text[done:]

    def render(self, params: Params, row: int, col: int) -> str:
        """The formula's text in this cell, without `=`."""
        pieces, done = [], 0
        for slot, param in zip(self.slots, params, strict=True):
            pieces += [self.text[done : slot.start], self._spell(slot, param + slot.origin(row, col))]
            done = slot.end
        return "".join(pieces) + self.text[done:]

    def _spell(self, slot: Slot, value: Any) -> str:
        if value == slot.value:
            return self.text[slot.start : slot.end]
        if slot.kind == NUMBER:
            return repr(value).removesuffix(".0").upper()
        return str(value % MAX_ROWS + 1) if slot.kind == ROW else column_letters(value % MAX_COLS)
