"""What a declaration says of a function. The engine reads these traits, and never a function's name."""

from __future__ import annotations

from collections.abc import Callable, Container
from functools import cached_property
from inspect import unwrap
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

from ...values.cells import Cells
from .parameters import KINDS
from .signature import Signature
from .skipping import Skips

OfZero: TypeAlias = Literal["is zero", "fails"]
Picks: TypeAlias = Literal[
    "by condition", "by first condition", "by position", "by search", "first", "first if a number"
]


class Traits(TypedDict, total=False):
    """The keywords of `@function`."""

    # How Excel treats the arguments.
    arrays: bool
    """Range arguments are evaluated as arrays even in a plain formula, as in SUMPRODUCT."""
    intersects: bool
    """Outside an array formula, even within SUMPRODUCT, a range stands for its cell in the formula's row or column."""
    toolpak: bool
    """Logicals, and ranges of several cells, are #VALUE! where one value is wanted."""
    options_first: bool
    """An error in an optional argument goes before others, as with the ToolPak's day count basis."""
    first_cell: bool
    """Outside an array formula, a range stands for its top left cell, as with ROW."""
    repeat: tuple[str, ...]
    """The kinds that `*args` cycles through, where they are not all alike."""
    references: Container[int]
    """The positions at which Excel accepts only a reference, if not those of the `Area` parameters."""
    gives_reference: bool
    """Excel accepts a call of it at such a position."""

    # What the result depends on.
    volatile: bool
    """The result comes from the clock or from random numbers."""
    indirect: bool
    """The result is a reference to cells that the formula does not name, as with OFFSET."""
    spills_from: bool
    """The result is the range that spills from the argument's cell."""
    reads: bool
    """False if only the place of the first argument matters, as with ROW."""

    # What other rules need to know.
    is_subtotal: bool
    """SUBTOTAL and AGGREGATE pass over a cell whose formula calls it."""
    compares: str
    """The sign of a comparison operator."""
    lotus: str
    """The function that takes its place on a sheet with Lotus 1-2-3's rules."""
    listed_under: str
    """Its family in the reference, where Excel's differs from that of the file whose code it shares."""

    # What allows a faster way for batches.
    keeps_nan: bool
    """The result is NaN wherever an argument is, so a result of plain numbers vouches for the arguments."""
    prepare: Callable[[Cells], Any]
    """For pairs: makes what the body may take in place of a sample, once for each long range."""
    running: Callable[[Cells], Cells]
    """For a sample: the reduction of each prefix of an array of numbers, for growing ranges."""
    running_nearly: Callable[[Cells], Cells]
    """The same but for the last digits, whichever way the numbers run. It serves only long ranges."""
    skips: Skips
    """The rows of its arrays that it can do without. For a sample, the default is those that it does not count."""
    of_zero: OfZero
    """The result if any argument is 0, or if the second one is, as long as the others are numbers."""
    gives_whole_array: bool
    """If the other arguments are 0 or empty, the result is the first."""
    by_element: bool
    """In an array formula, each element of the result is chosen by the same element of the arguments."""

    # What allows a faster way for one cell at a time.
    on_floats: Callable[..., float | bool]
    """The result for finite floats, which may call `floats.leave`. A sample arrives as one sequence."""
    arithmetic: bool
    """`on_floats`, or else the body itself, uses only + - * /, so a generated loop can spell it out."""
    keeps_infinity: bool
    """An argument that has overflowed gives infinity or NaN, so only the result has to be checked."""
    picks: Picks
    """The result is an argument: as with IF, IFS or CHOOSE, or the first unless it is an error or no number.

    With "by search" it is what a table has for the first argument, which is only compared with the table's values.
    """


class Declaration:
    """A function's names, its body, and its `Traits` as attributes, with these defaults."""

    arrays = intersects = toolpak = options_first = first_cell = gives_reference = False
    volatile = indirect = spills_from = is_subtotal = False
    keeps_nan = by_element = gives_whole_array = arithmetic = keeps_infinity = False
    reads = True
    lotus = listed_under = compares = ""
    repeat: tuple[str, ...] = ()
    references: Container[int] | None = None
    prepare: Callable[[Cells], Any] | None = None
    running: Callable[[Cells], Cells] | None = None
    running_nearly: Callable[[Cells], Cells] | None = None
    skips: Skips | None = None
    of_zero: OfZero | None = None
    on_floats: Callable[..., Any] | None = None
    picks: Picks | None = None

    def __init__(self, names: tuple[str, ...], body: Callable[..., Any], **traits: Unpack[Traits]) -> None:
        self.names, self.body = names, body
        for trait, value in traits.items():
            setattr(self, trait, value)
        if self.arithmetic and not self.on_floats:
            self.on_floats = body

    @cached_property
    def signature(self) -> Signature:
        return Signature(unwrap(self.body), self.repeat)

    def needs_reference(self, position: int) -> bool:
        if self.references is not None:
            return position in self.references
        return self.signature.parameters(position + 1)[position].kind is KINDS["Area"]
