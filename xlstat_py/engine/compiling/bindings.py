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
from .calls import call_of

if TYPE_CHECKING:
    from .compiler import Compiler
    from .program import Program

_WORK_OF_A_NODE = 500


def _variable(node: Node) -> str:
    """The name that a node declares, or nothing."""
    return node.name.lower() if isinstance(node, tree.Name) and node.prefix is None else ""


def _in_scope(compiler: Compiler, names: Sequence[str], node: Node, as_value: bool = False) -> Lazy:
    outer = compiler.variables, compiler.array_formula
    compiler.variables, compiler.array_formula = outer[0] | set(names), True
    try:
        return compiler.compile(node, True, as_value)
    finally:
        compiler.variables, compiler.array_formula = outer


def _let(compiler: Compiler, args: Sequence[Node], as_value: bool) -> Lazy:
    names = [_variable(node) for node in args[0:-1:2]]
    if len(args) < 3 or not len(args) % 2 or not all(names):
        return lambda frame: VALUE
    values = [_in_scope(compiler, names[:at], node) for at, node in enumerate(args[1::2])]
    body = _in_scope(compiler, names, args[-1], as_value)
    steps = list(zip(names, values, strict=True))

    def run(frame: Frame) -> Operand:
        # A LAMBDA takes copies of the variables that it uses, so these can be added in place.
        variables = frame.variables.copy() if frame.variables else {}
        frame = frame.with_variables(variables)
        for name, value in steps:
            variables[name] = value(frame)
        return body(frame)

    return run


def _lambda(compiler: Compiler, args: Sequence[Node], as_value: bool) -> Lazy:
    names = [_variable(node) for node in args[:-1]]
    if not args or not all(names):
        return lambda frame: VALUE
    least = sum(1 for node in args[:-1] if isinstance(node, tree.Name) and not node.optional)
    # Lanes in which IF gives values can stay together, but not those in which it may give a reference.
    body, nodes = _in_scope(compiler, names, args[-1], args is compiler.mapping), list(tree.walk(args[-1]))
    used = {node.name.lower() for node in nodes if type(node) is tree.Name or type(node) is tree.Call}
    captured = list(used.intersection(compiler.variables).difference(names))
    program, is_named, most = compiler.program, compiler.bound is not None, len(names)
    # Every call is charged for a short body, and this is for the rest of a long one.
    work = _WORK_OF_A_NODE * max(0, len(nodes) - 20)

    def charged(frame: Frame) -> Operand:
        frame.host.meter.work(work)
        return body(frame)

    run = charged if work else body

    def call(frame: Frame, values: list[Operand]) -> Operand:
        if len(values) != most:
            if not least <= len(values) < most:
                return VALUE
            values = values + [OMITTED] * (most - len(values))
        variables = dict(zip(names, values))  # noqa: B905 - a keyword makes it twice as slow
        if captured:
            variables.update(frame.variables)  # type: ignore[arg-type]
            return frame.host.nested(run, frame.with_variables(variables), None)
        if is_named and program.is_self_contained:
            return frame.host.remembered(run, frame, values, variables)
        return frame.host.nested(run, frame.with_variables(variables), None if program.traits else values)

    def capturing(frame: Frame) -> Operand:
        variables: Any = frame.variables
        return Lambda(call, frame.with_variables({name: variables[name] for name in captured}), counts)

    counts = range(least, most + 1)
    return capturing if captured else _Closed(call, counts)


class _Closed:
    """A LAMBDA that uses no variable of the place where it stands. To be called, it need not be made first."""

    def __init__(self, body: Callable[[Frame, list[Operand]], Operand], counts: range) -> None:
        self.body, self.counts = body, counts

    def __call__(self, frame: Frame) -> Lambda:
        return Lambda(self.body, _bare(frame), self.counts)


def _bare(frame: Frame) -> Frame:
    return frame if frame.variables is None else frame.with_variables(None)


def named_value(program: Program, run: Lazy) -> Lazy:
    """A defined name that is no LAMBDA, and may be the same wherever it is used."""
    return lambda frame: frame.host.remembered(run, frame, [], None) if program.is_self_contained else run(frame)


FORMS: dict[str, Callable[[Compiler, Sequence[Node], bool], Lazy]] = {"LET": _let, "LAMBDA": _lambda}


def invocation(compiler: Compiler, callee: Lazy, nodes: Sequence[Node]) -> Lazy:
    args = [_in_scope(compiler, (), node) for node in nodes]
    if type(callee) is _Closed:
        return call_of(callee.body, args)

    def run(frame: Frame) -> Operand:
        found = callee(frame)
        if type(found) is np.ndarray and found.shape == (1, 1):
            found = first_value(found)
        if type(found) is Lambda:
            return found.body(found.frame, [arg(frame) for arg in args])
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
    return lambda frame: Lambda(call, _bare(frame), counts, function.names[0])


def _one_by_one(frame: Frame) -> Operand:
    raise frame.split()
