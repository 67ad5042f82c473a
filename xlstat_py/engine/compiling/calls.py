"""Compile a call of a declared function, with each argument in the form that its parameter asks for."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ...functions.algorithms.rows.terms import Use
from ...functions.declaring.frame import Frame, Lazy, Operand
from ...functions.declaring.operands import stretch
from ...functions.declaring.parameters import KINDS, CallStyle
from ...functions.declaring.registry import Function
from ...model.blocks import Mode
from ...model.grids import Area, MovingArea, reference
from ...syntax import tree
from ...syntax.tree import Node
from ...values.errors import VALUE
from . import whole_columns
from .program import constant, uncalculable

if TYPE_CHECKING:
    from .compiler import Compiler

_LAZY = KINDS["Lazy"]


def application(
    compiler: Compiler, function: Function, name: str, nodes: tuple[Node, ...], array: bool, as_value: bool
) -> Lazy:
    signature, is_sampled = function.signature, nodes is compiler.sampled
    if cause := signature.refusal(len(nodes)):
        return uncalculable(f"{name} {cause}", VALUE)
    if function.volatile:
        compiler.program.own_traits.add("volatile")
    if function.indirect:
        compiler.program.own_traits.add("indirect")
    parameters = signature.parameters(len(nodes))
    chooses = any(parameter.kind is _LAZY for parameter in parameters)
    args: list[Callable[[Frame], Any]] = []
    for node, parameter in zip(nodes, parameters, strict=True):
        if parameter.kind is _LAZY:
            args.append(constant(compiler.compile(node, array, as_value)))
        elif function.intersects and not compiler.array_formula:
            args.append(compiler.compile(node, False, True))
        elif not parameter.kind.takes_value:
            if not function.reads and not args and isinstance(node, tree.Reference):
                args.append(compiler.reference(node, array, False, is_read=False))
            else:
                ignores_blanks = signature.style is CallStyle.SAMPLE and not parameter.kind.blanks_of_arrays
                compiler.sampled = node.args if ignores_blanks and isinstance(node, tree.Call) else ()
                args.append(compiler.compile(node, array or function.arrays, False))
        elif function.toolpak:
            args.append(compiler.valued(_no_ranges(compiler.compile(node, array, False)), True, True))
        else:
            # SUMPRODUCT does not make an array of IF's condition: that takes an array formula.
            args.append(compiler.compile(node, compiler.array_formula if chooses else array, True))
    if function.first_cell and args and not array:
        args[0] = _first_cell(args[0])
    tests_any_value = signature.gives_logical and parameters and parameters[0].kind is KINDS["Cells"]
    if nodes is compiler.outermost and tests_any_value:
        args = list(map(_filling_the_range, args))
    apply = compiler.by_sheet_rules(function, len(args), compiler.applier(function, len(args), as_value))

    def in_full(frame: Frame) -> Operand:
        return apply(frame, [arg(frame) for arg in args])

    run: Lazy = in_full
    if (array or function.arrays) and not function.first_cell:
        use: Use = "value" if as_value or signature.single_result else "sample" if is_sampled else "any"
        run = whole_columns.shortened(compiler, function, nodes, args, use, run)
    if function.first_cell and all(isinstance(node, tree.Reference) and node.is_cell for node in nodes):
        return run
    compiler.program.may_spill |= function.first_cell and not array
    return run if signature.single_result or chooses else compiler.valued(run, array, as_value)


def _first_cell(operand: Lazy) -> Lazy:
    def cell(frame: Frame) -> Operand:
        found = operand(frame)
        if type(found) is MovingArea:
            return reference(found.sheet, found.top, found.left, found.top + 1, found.left + 1)
        return found.part(0, 0, 1, 1) if type(found) is Area else found

    return cell


def _filling_the_range(operand: Lazy) -> Lazy:
    """Where a Ctrl+Shift+Enter range is larger than its array, ISNA and its like are asked about #N/A."""

    def value(frame: Frame) -> Operand:
        found = operand(frame)
        fills = frame.block.mode is Mode.ARRAY and type(found) is np.ndarray and found.ndim > 1
        return stretch(found, *frame.block.rect.shape) if fills else found

    return value


def _no_ranges(operand: Lazy) -> Lazy:
    def value(frame: Frame) -> Operand:
        found = operand(frame)
        if type(found) is Area and found.size > 1:
            return VALUE
        if type(found) is MovingArea and found.common_shape() != (1, 1):
            raise frame.split()
        return found

    return value
