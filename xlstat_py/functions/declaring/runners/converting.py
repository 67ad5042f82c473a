"""Turn single operands into what a function's body expects, and call it with them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from ....model.grids import Area
from ....values.coercion import to_integer, to_logical, to_number, to_text, to_value
from ....values.errors import NA, NUM, VALUE, Fail
from ..declaration import Declaration
from ..frame import OMITTED, Frame, Lambda, Operand
from ..operands import from_python
from ..parameters import KINDS

UNCHANGED_BY: dict[Any, set[type]] = {
    to_number: {float},
    to_text: {str},
    to_logical: {bool},
    to_value: {float, str, bool, type(None)},
    **{KINDS[name].convert: {Area} for name in ("Grid", "Grid | Areas", "Area")},
}


@cache
def converters(function: Declaration, count: int) -> list[Callable[[Operand], Any]]:
    """For each argument, what turns one operand into what the function's body expects."""
    signature = function.signature
    return [
        _converter(parameter.kind.convert, parameter.kind.takes_value, parameter.nullable, function.toolpak, required)
        for at, parameter in enumerate(signature.parameters(count))
        for required in [at < signature.least]
    ]


def _converter(
    convert: Callable[[Any], Any], takes_value: bool, nullable: bool, toolpak: bool, required: bool
) -> Callable[[Operand], Any]:
    refused = {Lambda, bool} if toolpak and convert in (to_number, to_integer, to_text) else {Lambda}
    refused = refused if takes_value and convert is not KINDS["AnyValue"].convert else set()

    def converter(operand: Operand) -> Any:
        if operand is OMITTED:
            if toolpak and required and not nullable:
                raise Fail(NA)
            return None if nullable else convert(None)
        if type(operand) in refused:
            raise Fail(VALUE)
        return convert(operand)

    return converter


def needs_converting(function: Declaration, types: Sequence[type]) -> list[int]:
    """The positions of the arguments that the body does not take as they are."""
    kinds = [parameter.kind for parameter in function.signature.parameters(len(types))]
    return [at for at, kind in enumerate(kinds) if types[at] not in UNCHANGED_BY.get(kind.convert, ())]


def check_options(function: Declaration, args: Sequence[Operand]) -> None:
    """Some functions look at their optional arguments first, so that an error there wins."""
    least = function.signature.least
    if function.options_first:
        for each, arg in zip(converters(function, len(args))[least:], args[least:], strict=True):
            each(arg)


def call_once(
    function: Declaration, convert: list[Callable[[Operand], Any]], frame: Frame, args: Sequence[Any]
) -> Operand:
    try:
        if function.toolpak:
            check_options(function, args)
        values = [each(arg) for each, arg in zip(convert, args)]  # noqa: B905 - this is the hottest loop
        if function.signature.takes_frame:
            return from_python(function.body(frame, *values))
        return from_python(function.body(*values))
    except Fail as failure:
        return failure.error
    except OverflowError:
        return NUM
