"""Calls on array expressions, such as SUMPRODUCT((A:A=x)*B:B), compiled a second way if their ranges are long.

That way calculates only the rows that matter (`functions/algorithms/rows/`), and gives way if it does not suit.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ...functions.algorithms.rows import terms
from ...functions.declaring import registry, skipping
from ...functions.declaring.frame import Frame, Lazy, Operand
from ...functions.declaring.parameters import KINDS, CallStyle
from ...functions.declaring.registry import Function
from ...model.grids import Area
from ...model.sheet import Pending
from ...syntax import tree
from ...syntax.parser import parse_stored
from ...syntax.tree import Node
from ...values.errors import Fail
from .program import Program, constant
from .reads import Edge
from .reference_operators import OPERATORS
from .substitution import with_columns_in_place

if TYPE_CHECKING:
    from .compiler import Compiler

WORTH_CHOOSING = 1 << 13
"""The rows of a formula's longest range, times its lanes. A single cell counts as four."""
_TOO_TALL_TO_TRY = 1 << 17
_DEEPEST = 3
"""Each level may evaluate what lies below it twice."""
_MOST_STEPS = 100
_EXPRESSIONS = {tree.Chain, tree.Unary, tree.Call, tree.Parentheses, tree.Name}
_LAZY = KINDS["Lazy"]


def _rows_read(spans: list[tuple[Edge, Edge]], frame: Frame) -> int:
    """About how long the longest of some ranges is, given their first and last rows."""
    params, longest = frame.params, 0
    for row in (frame.row,) if type(frame.row) is int else (frame.row.item(0), frame.row.item(-1)):
        for first, last in spans:
            height = abs(last.at(params, row) - first.at(params, row)) + 1
            if (height := height if type(height) is int else int(np.max(height))) > longest:
                longest = height
    return longest


def _where_it_pays(compiler: Compiler, full: Lazy, compile_short: Callable[[Compiler], Lazy | None]) -> Lazy:
    if compiler.shortenings >= _DEEPEST or compiler.sheet.lotus_rules:
        return full
    program, later = compiler.program, copy(compiler)
    later.shortenings += 1
    compiled: list[Lazy | None] = []
    spans: list[tuple[Edge, Edge]] | None = None

    def run(frame: Frame) -> Operand:
        nonlocal spans
        if spans is None:
            spans = list({(read.first_row, read.last_row) for read in program.reads if read.first_row != read.last_row})
        if not spans or (rows := _rows_read(spans, frame)) * max(frame.size, 4) < WORTH_CHOOSING:
            return full(frame)
        if not compiled:
            later.program = Program()  # All that it reads is known already.
            compiled.append(None if any("volatile" in name.traits for name in program.names) else compile_short(later))
            spans = spans if compiled[0] else []
        try:
            if compiled[0]:
                return compiled[0](frame)
        except (terms.Unsuited, Fail):
            pass
        except Pending:
            # Only the full way sees the cells that differ between scenarios.
            if rows > _TOO_TALL_TO_TRY:
                raise
        return full(frame)

    return run


def _can_be_repeated(compiler: Compiler, nodes: Sequence[Node]) -> bool:
    """Not if it draws random numbers, or calls a LAMBDA, which may call itself."""
    for part in (part for node in nodes for part in tree.walk(node)):
        if type(part) is tree.Call and part.name.upper() != "LET":
            function = compiler.function(part)
            if function is None or (function.volatile and (part.args or function.signature.takes_frame)):
                return False
        elif type(part) is tree.Invocation:
            return False
    return True


def shortened_let(compiler: Compiler, node: tree.Call, full: Lazy) -> Lazy:
    """A variable that holds an expression on columns is put where it is used, so that its rows can be chosen."""

    def compile_short(later: Compiler) -> Lazy | None:
        changed = with_columns_in_place(node, lambda call: _works_by_element(later.function(call), len(call.args)))
        if changed is None or not _can_be_repeated(later, node.args):
            return None
        later.array_formula = True
        return later.compile(changed, True, False)

    return _where_it_pays(compiler, full, compile_short)


def shortened(
    compiler: Compiler, function: Function, nodes: Sequence[Node], args: Sequence[Lazy], use: terms.Use, full: Lazy
) -> Lazy:
    """`full` is the call in an array formula, and `args` are its compiled arguments."""
    signature = function.signature
    if signature.style is CallStyle.SPECIAL or function.volatile or function.indirect:
        return full
    places = [at for at, each in enumerate(signature.parameters(len(nodes))) if not each.kind.takes_value]
    if not any(type(node := nodes[at]) in _EXPRESSIONS and not _is_variable(compiler, node) for at in places):
        return full
    skips = function.skips or skipping.NOTHING
    if signature.style is CallStyle.SAMPLE:
        skips = function.skips or skipping.uncounted(signature.fixed[0].kind)
    places = [at for at in places if at in skips.deciding or at in skips.carried]
    return _where_it_pays(compiler, full, partial(_short_call, function, skips, nodes, args, places, use))


def _is_variable(compiler: Compiler, node: Node) -> bool:
    return type(node) is tree.Name and compiler.is_variable(node)


def _short_call(
    function: Function,
    skips: skipping.Skips,
    nodes: Sequence[Node],
    args: Sequence[Lazy],
    places: list[int],
    use: terms.Use,
    compiler: Compiler,
) -> Lazy | None:
    from ...functions.algorithms.rows.calls import apply_to_rows

    if not _can_be_repeated(compiler, nodes):
        return None
    builder = _Terms()
    steps = {at: step for at in places if (step := builder.step(compiler, nodes[at]))}
    if not steps:
        return None
    ranges = {at: terms.leaf(args[at], as_value=False) for at in places if skips is not skipping.NOTHING}
    parts = [steps.get(at) or ranges.get(at) or arg for at, arg in enumerate(args)]

    def run(frame: Frame) -> Operand:
        values = [part(frame) for part in parts]
        # Anything else may have been a reference, which many functions read in another way.
        if any(type(values[at]) is not terms.Applied for at in steps):
            raise terms.Unsuited
        read = partial(_cells_of, compiler, frame)
        return apply_to_rows(function, skips, frame, values, use, read)

    return run


def _cells_of(compiler: Compiler, frame: Frame, area: Area) -> Operand:
    return compiler.valued(constant(area), True, True)(frame)


def _works_by_element(function: Function | None, count: int) -> bool:
    if function is None or not function.signature.accepts(count) or function.volatile or function.toolpak:
        return False
    signature = function.signature
    lifts = signature.single_result and signature.style in (CallStyle.GENERAL, CallStyle.KERNEL)
    takes_values = any(each.kind.takes_value for each in signature.parameters(count))
    return function.by_element or function.gives_whole_array or (lifts and takes_values and not function.indirect)


class _Terms:
    """Compiles expressions into closures that give terms."""

    def __init__(self) -> None:
        self._steps_left = _MOST_STEPS

    def term(self, compiler: Compiler, node: Node, array: bool = True) -> Lazy:
        is_cell = bool((read := compiler.single_read(node)) and read.is_cell)
        step = self.step(compiler, node) if array else None
        return step or terms.leaf(compiler.compile(node, array, is_cell or not array), as_value=True)

    def step(self, compiler: Compiler, node: Node) -> Lazy | None:
        """None unless the node works element by element."""
        self._steps_left -= max(1, len(tree.children(node)) - 1)
        if self._steps_left < 0:
            return None
        if isinstance(node, tree.Parentheses):
            return self.step(compiler, node.inner)
        if isinstance(node, tree.Name):
            return self._name(compiler, node)
        if isinstance(node, tree.Unary):
            return self._call(compiler, registry.operator(f"unary {node.operator}"), (node.operand,))
        if isinstance(node, tree.Chain) and node.operators[0] not in OPERATORS:
            result = self.term(compiler, node.operands[0])
            for sign, operand in zip(node.operators, node.operands[1:], strict=True):
                result = terms.step(registry.operator(sign), [result, self.term(compiler, operand)])
            return result
        return self._call(compiler, compiler.function(node), node.args) if isinstance(node, tree.Call) else None

    def _name(self, compiler: Compiler, node: tree.Name) -> Lazy | None:
        defined = None if node.prefix or node.mark else compiler.scope.name(node.name.lower(), compiler.sheet)
        shape = defined and parse_stored(defined.formula)
        if not shape or shape.tree is None:
            return None
        inner = type(compiler)(compiler.programs, compiler.scope, compiler.sheet, True, shape.params_at(0, 0))
        inner.shortenings = compiler.shortenings
        # Only the compiler knows a formula's last addition, which has a rule of its own.
        if isinstance(shape.tree, tree.Chain) and shape.tree.operators[-1] in ("+", "-"):
            return None
        return self.step(inner, shape.tree) if _can_be_repeated(inner, [shape.tree]) else None

    def _call(self, compiler: Compiler, function: Function | None, nodes: Sequence[Node]) -> Lazy | None:
        if function is None or not _works_by_element(function, len(nodes)):
            return None
        if function.gives_whole_array:
            whole = self.step(compiler, nodes[0])
            return whole and terms.if_all_zero(whole, [compiler.compile(node, True, True) for node in nodes[1:]])
        kinds = [each.kind for each in function.signature.parameters(len(nodes))]
        if _LAZY in kinds:
            # Outside an array formula, IF's condition meets a column in the formula's own row.
            test = self.term(compiler, nodes[0], compiler.array_formula)
            return terms.choice(function, test, [self.term(compiler, node) for node in nodes[1:]])
        args = [
            self.term(compiler, node) if kind.takes_value else compiler.compile(node, True, False)
            for node, kind in zip(nodes, kinds, strict=True)
        ]
        return terms.step(function, args)
