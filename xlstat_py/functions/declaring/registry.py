"""The one place where a function is declared: its names, its parameters and its flags."""

from __future__ import annotations

from collections.abc import Callable, Container
from functools import cached_property, partial
from importlib import import_module
from inspect import unwrap
from typing import Any, Literal, TypeVar

import numpy as np

from ...model.grids import MovingArea
from ...values.cells import tidy_number
from ...values.coercion import to_integer, to_number
from ...values.errors import NUM, Fail
from .. import families
from .frame import Frame, Operand
from .inline import LEAVING, over_floats
from .parameters import KINDS, Style
from .runners import RUNNERS
from .runners.general import call_once, converters
from .signature import Signature
from .traits import TRAITS

F = TypeVar("F", bound=Callable[..., Any])
_WORTH_PARTING = 64
_IN_BULK = {np.ndarray, MovingArea}


class Function:
    """A declared function. The flags:

    arrays      range arguments are evaluated as arrays even in a plain formula, as in SUMPRODUCT
    toolpak     logicals, and ranges of several cells, are #VALUE! where one value is wanted
    volatile    the result comes from the clock or from random numbers
    reaches     the result is a reference to cells that the formula does not name, as with OFFSET
    reads       False if only the place of the first argument matters, as with ROW
    repeat      the kinds that `*args` cycles through, where they are not all alike
    inline      a Python expression over finite floats, `{0}`, `{1}` or `{all}`, for loops over many cells
    keeps_nan   the result is NaN wherever an argument is, so a result of plain numbers vouches for the arguments
    first_cell  outside an array formula, a range stands for its top left cell, as with ROW
    prepare     for pairs: makes what the body may take in place of a sample, once for each long range
    running     for a sample: the reduction of each prefix of an array of numbers, for growing ranges
    equal_rows  for a reduction: what a run of equal rows, such as the end of a whole column, does to the result
    by_element  in an array formula, each element of the result is chosen by the same element of the arguments
    lotus       the function that takes its place on a sheet with Lotus 1-2-3's rules
    references  the positions at which Excel accepts only a reference, if not those of the `Area` parameters
    gives_reference  Excel accepts a call of it at such a position
    options_first    an error in an optional argument goes before others, as with the ToolPak's day count basis
    """

    def __init__(
        self,
        names: tuple[str, ...],
        body: Callable[..., Any],
        *,
        arrays: bool = False,
        toolpak: bool = False,
        volatile: bool = False,
        reaches: bool = False,
        reads: bool = True,
        keeps_nan: bool = False,
        first_cell: bool = False,
        prepare: Callable[[np.ndarray], Any] | None = None,
        repeat: tuple[str, ...] = (),
        inline: str = "",
        running: Callable[[np.ndarray], np.ndarray] | None = None,
        equal_rows: Literal["add up", "count once", "first is found"] | None = None,
        by_element: bool = False,
        lotus: str = "",
        references: Container[int] | None = None,
        gives_reference: bool = False,
        options_first: bool = False,
    ) -> None:
        self.names, self.body = names, body
        self.arrays, self.toolpak, self.volatile, self.reaches, self.reads = arrays, toolpak, volatile, reaches, reads
        self.repeat, self.inline, self.running = repeat, inline, running
        self.keeps_nan, self.first_cell, self.prepare = keeps_nan, first_cell, prepare
        self.equal_rows, self.by_element, self.lotus = equal_rows, by_element, lotus
        self.references, self.gives_reference, self.options_first = references, gives_reference, options_first
        self._appliers: dict[int, Callable[[Frame, list[Operand]], Operand]] = {}
        self.shortcut: Callable[..., Operand] | None = None

    @cached_property
    def signature(self) -> Signature:
        return Signature(unwrap(self.body), self.repeat)

    def needs_reference(self, position: int) -> bool:
        if self.references is not None:
            return position in self.references
        return self.signature.parameters(position + 1)[position].kind is KINDS["Area"]

    def apply(self, frame: Frame, args: list[Operand]) -> Operand:
        try:
            if self.shortcut and not _IN_BULK.isdisjoint(map(type, args)):
                result = self.shortcut(frame, *args)
                if result is not None:
                    return result
                if frame.size > _WORTH_PARTING:
                    self._part_dirty_lanes(frame, args)
            return self._runner(self, frame, args)
        except Fail as failure:
            return failure.error
        except OverflowError:
            return NUM

    def _part_dirty_lanes(self, frame: Frame, args: list[Operand]) -> None:
        """A few lanes that are not numbers must not keep the others from the shortcut."""
        dirty = np.zeros(frame.size, np.bool_)
        for arg, parameter in zip(args, self.signature.parameters(len(args)), strict=True):
            if type(arg) is np.ndarray and arg.ndim == 1 and parameter.kind.convert in (to_number, to_integer):
                dirty |= arg != arg
        if 0 < np.count_nonzero(dirty) < frame.size // 2:
            raise frame.split(dirty)

    @cached_property
    def _runner(self) -> Callable[[Function, Frame, list[Operand]], Operand]:
        return RUNNERS[self.signature.style]

    def applier(self, count: int) -> Callable[[Frame, list[Operand]], Operand]:
        """`apply` for this many arguments, trying first the inline expression if they are all plain numbers."""
        if not self.inline:
            return self.apply
        if count not in self._appliers:
            inline, apply, floats = over_floats(self.inline, count), self.apply, [float] * count

            def apply_to_floats(frame: Frame, args: list[Operand]) -> Operand:
                if list(map(type, args)) == floats:
                    try:
                        result = inline(*args)
                        return result if type(result) is bool else tidy_number(float(result))
                    except LEAVING:
                        pass
                return apply(frame, args)

            self._appliers[count] = apply_to_floats
        return self._appliers[count]

    def once(self, count: int) -> Callable[[Frame, list[Operand]], Operand]:
        """`apply` for one cell whose arguments need no lifting."""
        return (
            partial(call_once, self, converters(self, count)) if self.signature.style is Style.GENERAL else self.apply
        )


_FUNCTIONS: dict[str, Function] = {}
_BY_BODY: dict[Callable[..., Any], Function] = {}


def function(*names: str, **flags: Any) -> Callable[[F], F]:
    """Declare a worksheet function. The Python function is returned unchanged, so others can call it."""

    def declare(body: F) -> F:
        declared = _BY_BODY[body] = Function(names, body, **TRAITS.get(names[0], {}) | flags)
        for name in names:
            if _FUNCTIONS.setdefault(name, declared) is not declared:
                raise ValueError(f"{name} is declared twice")
        return body

    return declare


def shortcut(*bodies: Callable[..., Any]) -> Callable[[F], F]:
    """Attach a faster way for arrays and lanes. It gets the frame and the raw operands, and may return None."""

    def attach(fast: F) -> F:
        for body in bodies:
            _BY_BODY[body].shortcut = fast
        return fast

    return attach


def declaration(body: Callable[..., Any]) -> Function:
    return _BY_BODY[body]


def find(name: str) -> Function | None:
    """Look a name up, importing only as many families as it takes."""
    if name not in _FUNCTIONS:
        for family in families.NAMES:
            import_module(f"{families.__name__}.{family}")
            if name in _FUNCTIONS:
                break
    return _FUNCTIONS.get(name)


def operator(sign: str) -> Function:
    find(sign)
    return _FUNCTIONS[sign]


def all_functions() -> dict[str, Function]:
    """Every worksheet function by name, without the operators."""
    find("")
    return {name: _FUNCTIONS[name] for name in sorted(_FUNCTIONS) if name[0].isupper()}
