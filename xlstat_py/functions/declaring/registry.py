"""The one place where a function is declared, by its names, its annotations and its traits."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar, Unpack

import numpy as np

from ...model.grids import MovingArea
from ...values.cells import is_number
from ...values.coercion import to_integer, to_number
from ...values.errors import NUM, Fail
from .declaration import Declaration, Traits
from .frame import Frame, Operand
from .runners import RUNNERS
from .runners.ways import Applier, by_types

F = TypeVar("F", bound=Callable[..., Any])
_COMMON_FAMILIES = """
operators logical.choices math.totals statistical.counts_and_extremes statistical.moments statistical.paired
math.arithmetic math.rounding information.value_facts lookup.lookups statistical.criteria text.basics dates.parts
"""
_WORTH_PARTING = 64
_IN_BULK = {np.ndarray, MovingArea}


class Function(Declaration):
    """A declaration with the ways to apply it."""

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
                dirty |= ~is_number(arg)
        if 0 < np.count_nonzero(dirty) < frame.size // 2:
            raise frame.split(dirty)

    @cached_property
    def _runner(self) -> Callable[[Function, Frame, list[Operand]], Operand]:
        return RUNNERS[self.signature.style]

    def applier(self, count: int) -> Applier:
        """`apply` for this many arguments, but faster where they are single values."""
        if count not in self._appliers:
            self._appliers[count] = by_types(self, count, self.apply)
        return self._appliers[count]

    @cached_property
    def _appliers(self) -> dict[int, Applier]:
        return {}


_FUNCTIONS: dict[str, Function] = {}
_BY_BODY: dict[Callable[..., Any], Function] = {}


def function(*names: str, **traits: Unpack[Traits]) -> Callable[[F], F]:
    """Declare a worksheet function. The Python function is returned unchanged, so others can call it."""

    def declare(body: F) -> F:
        declared = _BY_BODY[body] = Function(names, body, **traits)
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


@cache
def _family_files() -> list[str]:
    folder = Path(__file__).parents[1] / "families"
    return sorted(".".join(path.relative_to(folder).with_suffix("").parts) for path in folder.rglob("[!_]*.py"))


def _family_modules() -> Iterator[str]:
    """The common ones come first, so that most workbooks neither import nor even list the others."""
    yield from _COMMON_FAMILIES.split()
    yield from _family_files()


@cache
def _import_family(family: str) -> None:
    import_module(f"..families.{family}", __package__)


def find(name: str) -> Function | None:
    """Look a name up, importing only as many families as it takes."""
    if name not in _FUNCTIONS:
        for family in _family_modules():
            _import_family(family)
            if name in _FUNCTIONS:
                break
    return _FUNCTIONS.get(name)


@cache
def operator(sign: str) -> Function:
    find(sign)
    return _FUNCTIONS[sign]


def all_functions() -> dict[str, Function]:
    """Every worksheet function by name, without the operators."""
    find("")
    return {name: _FUNCTIONS[name] for name in sorted(_FUNCTIONS) if name[0].isupper()}
