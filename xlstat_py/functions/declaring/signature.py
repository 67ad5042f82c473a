"""A function's parameters, read from its annotations."""

import re
from collections.abc import Callable
from inspect import CO_VARARGS
from typing import Any, NamedTuple

from ...values.phrases import counted
from .parameters import KINDS, CallStyle, ParameterKind

MAX_ARGUMENTS = 255
_SINGLE_RESULTS = {"float", "int", "str", "bool", "ExcelError", "Scalar", "AnyValue", "Numbers", "Logicals"}


class Parameter(NamedTuple):
    name: str
    kind: ParameterKind
    nullable: bool
    """An empty argument arrives as None, not as a blank."""


class Signature:
    """A first parameter of type Frame is not an argument."""

    def __init__(self, body: Callable[..., Any], repeat: tuple[str, ...]) -> None:
        code = body.__code__
        notes = {name: _spelling(note) for name, note in body.__annotations__.items()}
        names = list(code.co_varnames[: code.co_argcount])
        notes = dict.fromkeys(code.co_varnames, "Scalar") | notes
        self.takes_frame = bool(names) and notes[names[0]] == "Frame"
        self.fixed = [_parameter(name, notes[name]) for name in names[self.takes_frame :]]
        self.least = len(self.fixed) - len(body.__defaults__ or ())
        self.repeated: list[Parameter] = []
        if code.co_flags & CO_VARARGS:
            rest = code.co_varnames[code.co_argcount + code.co_kwonlyargcount]
            self.repeated = [_parameter(rest, note) for note in repeat or [notes[rest]]]
        styles = {parameter.kind.style for parameter in self.fixed + self.repeated} or {CallStyle.GENERAL}
        if CallStyle.SPECIAL in styles or (self.takes_frame and len(names) == 1 and not self.repeated):
            styles = {CallStyle.SPECIAL}
        if len(styles) > 1:
            raise TypeError(f"{body.__name__} mixes kinds of parameter that are run in different ways")
        self.style = styles.pop()
        if self.style is CallStyle.SAMPLE:
            self.repeated = self.fixed
        self.most = MAX_ARGUMENTS if self.repeated else len(self.fixed)
        results = set(notes.get("return", "").split(" | "))
        self.single_result = results <= _SINGLE_RESULTS
        self.gives_logical = results <= {"bool", "Logicals"}
        self.only_numbers = all(parameter.kind is KINDS["Numbers"] for parameter in self.fixed + self.repeated)
        self.needs_places = self.takes_frame or any(each.kind is KINDS["Area"] for each in self.fixed + self.repeated)
        """Whether an array of the same values could not stand in for a range."""
        self._for_count: dict[int, list[Parameter]] = {}

    def accepts(self, count: int) -> bool:
        extra = max(0, count - len(self.fixed))
        return max(self.least, bool(self.repeated)) <= count <= self.most and not extra % (len(self.repeated) or 1)

    def refusal(self, count: int) -> str:
        """Why the function cannot be called with this many arguments, or nothing."""
        return "" if self.accepts(count) else f"cannot take {counted(count, 'argument')}"

    def parameters(self, count: int) -> list[Parameter]:
        """The parameter of each of `count` arguments."""
        if count not in self._for_count:
            self._for_count[count] = (self.fixed + self.repeated * count)[:count]
        return self._for_count[count]


def _spelling(annotation: Any) -> str:
    """An annotation as text, without module names or what it holds, so that `np.ndarray` is `ndarray`."""
    text = annotation.__name__ if type(annotation) is type else str(annotation)
    return re.sub(r"\w+\.|\[.*\]", "", text) if "." in text or "[" in text else text


def _parameter(name: str, annotation: str) -> Parameter:
    kind = annotation.removesuffix(" | None")
    if kind not in KINDS:
        raise TypeError(f"parameter {name} is of type {annotation}, which is not a kind of argument")
    return Parameter(name, KINDS[kind], kind != annotation)
