"""Run a function that is written for NumPy arrays, element by element."""

from __future__ import annotations

import math
from operator import itemgetter
from typing import Any

import numpy as np

from ....model.grids import check_array_size
from ....values.cells import ERROR_CELLS, Cells, all_numbers, all_ordinary, bits, is_logical, is_number, tidy_cells
from ....values.coercion import numbers_of, to_logical, to_number
from ....values.errors import VALUE, Fail
from ..declaration import Declaration
from ..frame import Frame, Operand
from ..operands import align, boxed, from_python
from ..signature import Parameter
from .converting import check_options, converters

_SMALL = 1024


def run_kernel(function: Declaration, frame: Frame, args: list[Operand]) -> Operand:
    if frame.size and function.signature.only_numbers and (result := _on_clean_lanes(function, args)) is not None:
        return result if type(result) is np.ndarray else np.full(frame.size, boxed(result))
    if not frame.size and function.signature.only_numbers and (result := _on_clean_arrays(function, args)) is not None:
        return result
    parameters, convert = function.signature.parameters(len(args)), converters(function, len(args))
    if function.volatile and frame.size:
        args = [np.full(frame.size, boxed(arg)) if type(arg) is not np.ndarray else arg for arg in args]
        if any(arg.ndim > 1 for arg in args):
            raise frame.split()
    if np.ndarray not in map(type, args):
        if function.toolpak:
            check_options(function, args)
        scalars = [_scalar(p, each(arg)) for p, each, arg in zip(parameters, convert, args, strict=True)]
        return from_python(function.body(*scalars))
    inputs, faulty = [], []
    for at, (parameter, each, arg) in enumerate(zip(parameters, convert, align(frame, args), strict=True)):
        if type(arg) is not np.ndarray:
            try:
                inputs.append(_scalar(parameter, each(arg)))
                continue
            except Fail as failure:
                arg = np.full(1, ERROR_CELLS[failure.error])
        converter = parameter.kind.convert
        if converter in (to_number, to_logical) and not function.toolpak and _all_logicals(arg):
            arg = (bits(arg) & 1).astype(np.float64)
        elif converter in (to_number, to_logical) and not all_numbers(arg):
            if function.toolpak and converter is to_number:
                arg = np.where(is_logical(arg), ERROR_CELLS[VALUE], arg)
            arg = numbers_of(arg, converter)
            if np.count_nonzero(errors := ~is_number(arg)):
                faulty.append((not function.options_first or at < function.signature.least, errors, arg))
                arg = np.where(errors, 1.0, arg)
        inputs.append(arg != 0 if converter is to_logical else arg)
    return _with_errors(from_python(function.body(*inputs)), inputs, faulty)


def _on_clean_lanes(function: Declaration, args: list[Operand]) -> Operand:
    """The result in the usual case that the arguments are all numbers and some differ between lanes, else None."""
    clean: list[Any] = []
    in_lanes = False
    for arg in args:
        if type(arg) is float:
            clean.append(np.float64(arg))
        elif type(arg) is np.ndarray and arg.ndim == 1 and (function.keeps_nan or all_numbers(arg)):
            clean.append(arg)
            in_lanes = True
        else:
            return None
    if not in_lanes or function.volatile:
        return None
    return _of_numbers(function, clean)


def _on_clean_arrays(function: Declaration, args: list[Operand]) -> Cells | None:
    """The same for small arrays that need no padding, on which a runner's questions cost more than the work."""
    clean: list[Any] = []
    height = width = 1
    for arg in args:
        if type(arg) is float:
            clean.append(np.float64(arg))
            continue
        if type(arg) is not np.ndarray or arg.ndim != 2 or not 0 < arg.size <= _SMALL:
            return None
        rows, cols = arg.shape
        if (rows != height and rows != 1 != height) or (cols != width and cols != 1 != width):
            return None
        if math.isnan(arg.item(0)) or not (function.keeps_nan or all_numbers(arg)):
            return None
        clean.append(arg)
        height, width = rows if rows > 1 else height, cols if cols > 1 else width
    if height * width == 1 or function.volatile:
        return None
    check_array_size(height, width)
    result = _of_numbers(function, clean)
    return result if type(result) is np.ndarray and result.shape == (height, width) else None


def _of_numbers(function: Declaration, numbers: list[Any]) -> Operand:
    """None if the function was trusted to keep a NaN, and there was one."""
    result = function.body(*numbers)
    if not function.keeps_nan:
        return from_python(result)
    return result if all_ordinary(result) else tidy_cells(result) if all_numbers(result) else None


def _all_logicals(cells: Cells) -> bool:
    return bool(cells.size and math.isnan(cells.item(0)) and is_logical(cells).all())


def _scalar(parameter: Parameter, value: Any) -> Any:
    """NumPy's scalars divide by zero and invert as arrays do, so one body serves both."""
    if parameter.kind.convert is to_logical and value is not None:
        return np.bool_(value)
    return None if value is None and parameter.nullable else boxed(value)


def _with_errors(result: Operand, inputs: list[Any], faulty: list[tuple[bool, Cells, Cells]]) -> Cells:
    """The first argument's error wins, in the order of `check_options`."""
    result = boxed(result)
    for _, errors, cells in sorted(faulty, key=itemgetter(0))[::-1]:
        result = np.where(errors, cells, result)
    if all(type(each) is not np.ndarray or each.shape == result.shape for each in inputs):
        return result
    return np.broadcast_to(result, np.broadcast_shapes(result.shape, *map(np.shape, inputs))).copy()
