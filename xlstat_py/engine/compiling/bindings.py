"""Compile the forms that bind names, LET and LAMBDA, and calls of what they make."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ...functions.declaring.frame import OMITTED, Frame, Lambda, Lazy, Operand
from ...functions.declaring.operands import dereference, first_value
from ...functions.declaring.parameters import KINDS
from ...functions.declaring.registry import Function
from ...syntax import tree
from ...syntax.tree import Node
from ...values.errors import VALUE, ExcelError

if TYPE_CHECKING:
    from .compiler import Compiler


def _variable(node: Node) -> str:
    """The name that a node declares, or nothing."""
    return node.name.lower() if isinstance(node, tree.Name) and node.prefix is None else ""


def _in_scope(compiler: Compiler, names: Sequence[str], node: Node) -> Lazy:
    outer = compiler.variables, compiler.array_formula
    compiler.variables, compiler.array_formula = outer[0] | set(names), True
    try:
        return compiler.compile(node, True, False)
    finally:
        compiler.variables, compiler.array_formula = outer


def _let(compiler: Compiler, args: Sequence[Node]) -> Lazy:
    names = [_variable(node) for node in args[0:-1:2]]
    if len(args) < 3 or not len(args) % 2 or not all(names):
        return lambda frame: VALUE
    values = [_in_scope(compiler, names[:at], node) for at, node in enumerate(args[1::2])]
    body = _in_scope(compiler, names, args[-1])

    def run(frame: Frame) -> Operand:
        for name, value in zip(names, values, strict=True):
            frame = frame.with_variables({**(frame.variables or {}), name: value(frame)})
        return body(frame)

    return run


def _lambda(compiler: Compiler, args: Sequence[Node]) -> Lazy:
    names = [_variable(node) for node in args[:-1]]
    if not args or not all(names):
        return lambda frame: VALUE
    least = sum(1 for node in args[:-1] if isinstance(node, tree.Name) and not node.optional)
    body = _in_scope(compiler, names, args[-1])

    program, is_closed = compiler.program, not compiler.variables
    # Every call is charged for a short body, and this is for the rest of a long one.
    work = 500 * max(0, sum(1 for _ in tree.walk(args[-1])) - 20)

    def call(frame: Frame, values: list[Operand]) -> Operand:
        if not least <= len(values) <= len(names):
            return VALUE
        if work:
            frame.host.meter.work(work)
        variables = dict(frame.variables or {})
        variables.update(zip(names, values + [OMITTED] * len(names), strict=False))
        is_pure = is_closed and not program.traits
        return frame.host.nested(body, frame.with_variables(variables), values if is_pure else None)

    counts = range(least, len(names) + 1)
    return lambda frame: Lambda(call, frame, counts)


FORMS: dict[str, Callable[[Compiler, Sequence[Node]], Lazy]] = {"LET": _let, "LAMBDA": _lambda}


def invocation(compiler: Compiler, callee: Lazy, nodes: Sequence[Node]) -> Lazy:
    args = [_in_scope(compiler, (), node) for node in nodes]

    def run(frame: Frame) -> Operand:
        found = callee(frame)
        if type(found) is np.ndarray and found.shape == (1, 1):
            found = first_value(found)
        if type(found) is Lambda:
            return found.call([arg(frame) for arg in args])
        return found if isinstance(found, ExcelError) else VALUE

    return run


def built_in_as_lambda(function: Function) -> Lazy:
    """A function passed by its name, as in BYROW(A1:C9,SUM)."""

    def prepared(frame: Frame, kind: Any, value: Operand) -> Operand:
        if kind is KINDS["Lazy"]:
            return lambda inner: value if inner.size == frame.size else _one_by_one(inner)
        return dereference(frame, value) if kind.takes_value else value

    def call(frame: Frame, values: list[Operand]) -> Operand:
        if not function.signature.accepts(len(values)):
            return VALUE
        parameters = function.signature.parameters(len(values))
        return function.apply(frame, [prepared(frame, p.kind, v) for p, v in zip(parameters, values, strict=True)])

    counts = range(function.signature.least, function.signature.most + 1)
    return lambda frame: Lambda(call, frame, counts, function.names[0])


def _one_by_one(frame: Frame) -> Operand:
    raise frame.split()
