"""A Python loop over floats for one shape of formula, which `loop_writer` generates.

The loop is only a shortcut. It serves a cell whose inputs and steps are all ordinary, and hands any other to the
general path. Its source is built from our own text and from indexes: nothing that a workbook says gets into it.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from ...functions.declaring.frame import Lazy
from ...functions.declaring.registry import Function
from ...model.sheet import Sheet
from ...syntax.addresses import MAX_ROWS
from .loop_source import compiled
from .reads import Read

STRIP, GROWING = -1, -2
"""In place of a long range's size: it is a part of one row or column, and perhaps its start is fixed."""


class Unsuited(Exception):
    """A part of the formula reads the cells being calculated in a way that a loop cannot follow."""


class Hoisted(NamedTuple):
    """A part that reads none of the cells being calculated, and is evaluated beforehand for all cells at once."""

    run: Lazy
    logical: bool
    coerced: bool
    """Whether it stands where a blank or a text is converted to a number."""


class Loop:
    """`live` has the ranges that may hold cells being calculated, each with its size if that is small, or 0.

    For each cell the code takes the addresses of `reads`, `strips` and `references`, then `numbers` and `hoisted`.
    """

    def __init__(self, live: dict[Read, int]) -> None:
        self.live, self.result = live, ""
        self.reads: list[Read] = []
        self.strips: list[tuple[Function, Read, bool]] = []
        """An aggregate, its long range, and whether it can go on from its result for the cell before."""
        self.references: list[Lazy] = []
        """Calls such as OFFSET whose arguments are known beforehand, and which must give one cell for each lane."""
        self.numbers: list[int] = []
        self.hoisted: list[Hoisted] = []
        self.functions: list[Any] = []
        self.fixed: list[Lazy] = []
        """Ranges and constants that are passed to functions, and must be the same for all cells."""
        self.searches: dict[int, list[int]] = {}
        """Those of `functions` that look up their first argument, with the positions of their tables."""
        self.rows = range(MAX_ROWS)
        """Those that it can serve, since a table's "this row" is an error outside the table."""
        self._runs: dict[str, Any] = {}

    def arguments(self) -> list[list[Any]]:
        return [self.reads, self.strips, self.references, self.numbers, self.hoisted, self.functions, self.fixed]

    @property
    def has_general_parts(self) -> bool:
        return "frame_at" in self.result or bool(self.references)

    @property
    def loaded_sheets(self) -> list[Sheet]:
        """For each address among a cell's arguments."""
        return [read.sheet for read in self.reads for _ in range(self.live[read])]

    def run(self, template: str) -> Any:
        """The generated function, in one of the templates of `loop_source`."""

        def numbered(letter: str, items: list[Any]) -> list[str]:
            return [f"{letter}{at}" for at in range(len(items))]

        if template not in self._runs:
            cells = [(at, f"{at}_{i}") for at, read in enumerate(self.reads) for i in range(self.live[read])]
            shared = ["frame", "frame_at", "unbox", "box", *numbered("v", self.reads), *numbered("r", self.strips)]
            varying = [f"a{name}" for _, name in cells] + [
                f"{b}_{i}" for b in numbered("b", self.strips) for i in "012"
            ]
            source = template.format(
                shared=", ".join(
                    shared + numbered("w", self.references) + numbered("f", self.functions) + numbered("g", self.fixed)
                ),
                varying=", ".join(
                    varying + numbered("c", self.references) + numbered("k", self.numbers) + numbered("h", self.hoisted)
                ),
                loads="; ".join(f"x{name} = v{at}[a{name}]" for at, name in cells),
                loaded=", ".join(f"x{name}" for _, name in cells),
                result=self.result,
            )
            self._runs[template] = compiled(source)
        return self._runs[template]
