"""A formula's tree to closures. One closure serves a single cell and a batch alike."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ..functions import registry
from ..functions.frame import OMITTED, Frame, Lazy, Operand
from ..functions.operands import dereference, intersect
from ..functions.registry import Function
from ..model.book import Scope
from ..model.grids import Areas
from ..model.sheet import Sheet
from ..syntax import tree
from ..syntax.shape import Params, Shape
from ..syntax.tree import Node
from ..values.errors import NAME, REF, VALUE
from . import bindings, reference_operators, whole_columns
from .calls import application
from .program import Program, constant, uncalculable
from .reads import Read

if TYPE_CHECKING:
    from .programs import Programs


class Compiler:
    """`array_formula` is the whole formula's mode. A node's `array` is also set inside SUMPRODUCT and the like."""

    def __init__(
        self, programs: Programs, scope: Scope, sheet: Sheet, array_formula: bool, bound: Params | None = None
    ) -> None:
        self.programs, self.scope, self.sheet = programs, scope, sheet
        self.array_formula, self.bound = array_formula, bound
        self.program = Program()
        self.outermost: tuple[Node, ...] = ()
        self.short_columns = False
        self.variables: frozenset[str] = frozenset()

    def root(self, shape: Shape, as_value: bool) -> Lazy:
        if shape.tree is None:
            self.program.own_traits.add("reaches")
            return uncalculable(shape.problem)
        self.outermost = tree.children(shape.tree) if as_value and self.array_formula else ()
        return self.compile(with_last_addition(shape.tree), self.array_formula, as_value)

    def compile(self, node: Node, array: bool, as_value: bool) -> Lazy:
        """With `as_value`, the closure never gives a reference."""
        compiled: Lazy = getattr(self, _METHODS[type(node)])(node, array, as_value)
        return compiled

    def literal(self, node: tree.Constant | tree.EmptyArgument, array: bool, as_value: bool) -> Lazy:
        return constant(node.value if isinstance(node, tree.Constant) else OMITTED)

    def parentheses(self, node: tree.Parentheses, array: bool, as_value: bool) -> Lazy:
        return self.compile(node.inner, array, as_value)

    def valued(self, operand: Lazy, array: bool, as_value: bool) -> Lazy:
        """Finish an expression that may give a range or an array."""
        if not as_value:
            return operand
        if array:
            return lambda frame: dereference(frame, operand(frame))
        self.program.may_spill = True
        return lambda frame: dereference(frame, intersect(frame, operand(frame)))

    def number(self, node: tree.Number, array: bool, as_value: bool) -> Lazy:
        param = node.param
        return (lambda frame: frame.params[param]) if self.bound is None else constant(self.bound[param])

    def array_constant(self, node: tree.ArrayConstant, array: bool, as_value: bool) -> Lazy:
        self.program.may_spill |= as_value and not array
        return constant(self.sheet.pool.box_rows(node.rows))

    def scope_of(self, prefix: tree.Prefix | None) -> Scope | None:
        if prefix is None or prefix.book is None:
            return self.scope
        return self.programs.book if prefix.book == "0" else self.programs.book.link(prefix.book)

    def sheets_of(self, prefix: tree.Prefix | None, scope: Scope) -> list[Sheet]:
        if prefix is None or prefix.sheet is None:
            return [self.sheet]
        first, last = scope.sheet(prefix.sheet), scope.sheet(prefix.last_sheet or prefix.sheet)
        if first is None or last is None or first is last:
            return [first] if first and last else []
        start, end = sorted((scope.sheets.index(first), scope.sheets.index(last)))
        return scope.sheets[start : end + 1]

    def reference(self, node: tree.Reference, array: bool, as_value: bool, is_read: bool = True) -> Lazy:
        scope = self.scope_of(node.prefix)
        if scope is None:
            return _missing_link()
        reads = [Read.of_reference(sheet, node, self.bound) for sheet in self.sheets_of(node.prefix, scope)]
        if is_read:
            self.program.own_reads.update(dict.fromkeys(reads))
        if not reads:
            return constant(REF)
        if self.short_columns and node.first_row is None:
            return self.valued(whole_columns.short_read(reads[0]), array, as_value)
        if node.prefix is None or node.prefix.last_sheet is None:
            return self.read(reads[0], array, as_value)

        def across_sheets(frame: Frame) -> Operand:
            return Areas([read.area(frame.params, *frame.cell()) for read in reads], True)  # type: ignore[misc]

        return constant(REF) if as_value else across_sheets

    def single_read(self, node: Node) -> Read | None:
        """The range that a node stands for, if it is a plain reference or a name for one."""
        if not isinstance(node, tree.Reference | tree.Name):
            return None
        scope = self.scope_of(node.prefix)
        sheets = self.sheets_of(node.prefix, scope) if scope and not (node.prefix and node.prefix.last_sheet) else []
        if scope is None or not sheets:
            return None
        if isinstance(node, tree.Reference):
            return Read.of_reference(sheets[0], node, self.bound)
        defined = None if node.prefix else scope.name(node.name, self.sheet)
        return None if defined is None else self.programs.name(defined, scope, self.sheet).reference

    def read(self, read: Read, array: bool, as_value: bool) -> Lazy:
        if not (as_value and read.is_cell):
            return self.valued(lambda frame: read.area(frame.params, frame.row, frame.col), array, as_value)
        sheet, corner = read.sheet, read.corner

        def cell(frame: Frame) -> Operand:
            if frame.strip and (run := read.addresses_along(frame.params, frame.strip)):
                return sheet.take_run(run)
            row, col = corner(frame.params, frame.row, frame.col)
            return sheet.value(row, col) if type(row) is int and type(col) is int else sheet.take(row, col)

        return cell

    def table_reference(self, node: tree.TableReference, array: bool, as_value: bool) -> Lazy:
        scope = self.scope_of(node.prefix)
        if scope is None or scope is not self.programs.book:
            return uncalculable("it uses a table in a linked workbook", REF)
        table = scope.tables.get((node.table or "").lower())
        read = table and Read.of_table(table, node)
        if table is None or read is None:
            return constant(REF)
        self.program.own_reads[read] = None
        run = self.read(read, array, as_value)
        if "this row" not in node.parts:
            return run
        start, end = table.rect.top + table.header_rows, table.rect.bottom - table.totals_rows

        def this_row(frame: Frame) -> Operand:
            outside = (frame.row < start) | (frame.row >= end)
            if type(outside) is not bool and outside.any():
                raise frame.split(outside)
            return VALUE if outside is True else run(frame)

        return this_row

    def defined(self, node: tree.Name) -> Lazy | None:
        """A variable, a defined name or a table. None if there is no such thing."""
        key = node.name.lower()
        if node.prefix is None and key in self.variables:
            return lambda frame: frame.variables[key]  # type: ignore[index]
        scope = self.scope_of(node.prefix)
        if scope is None:
            return _missing_link()
        sheets = self.sheets_of(node.prefix, scope)
        if not sheets:
            return constant(REF)
        defined = scope.name(key, None if node.prefix and not node.prefix.sheet else sheets[0])
        if defined is None:
            whole_table = tree.TableReference(node.prefix, key, (), None, None)
            if key in scope.tables or scope is not self.programs.book:
                return self.table_reference(whole_table, True, False)
            return None
        program = self.programs.name(defined, scope, sheets[0])
        self.program.names[program] = None
        self.program.expansions += program.expansions
        if hasattr(program, "run"):
            return program.run
        # The name is still being compiled, so it refers to itself.
        return lambda frame: frame.host.nested(program.run, frame, None)

    def name(self, node: tree.Name, array: bool, as_value: bool) -> Lazy:
        found = self.defined(node)
        if found is not None:
            read = None if node.name.lower() in self.variables else self.single_read(node)
            if read is not None:
                return self.read(read, array, as_value)
            return self.valued(found, array, as_value)
        function = None if node.prefix else self.programs.function(node.name)
        return constant(NAME) if function is None else bindings.built_in_as_lambda(function)

    def call(self, node: tree.Call, array: bool, as_value: bool) -> Lazy:
        name, is_variable = node.name.upper(), node.name.lower() in self.variables
        if name in bindings.FORMS and not is_variable:
            return self.valued(bindings.FORMS[name](self, node.args), array, as_value)
        function = None if is_variable else self.programs.function(name)
        if function is not None:
            call = partial(application, self, function, node.name, node.args, array, as_value)
            return whole_columns.shortened(self, node, call) if array or function.arrays else call()
        callee = self.defined(tree.Name(None, node.name))
        callee = callee or uncalculable(f"{node.name} is a macro, an add-in or an unknown function")
        return self.valued(bindings.invocation(self, callee, node.args), array, as_value)

    def invocation(self, node: tree.Invocation, array: bool, as_value: bool) -> Lazy:
        callee = self.compile(node.callee, True, False)
        if isinstance(node.callee, tree.Name) and self.defined(node.callee) is None:
            callee = uncalculable(f"{node.callee.name} is a macro or an add-in function")
        return self.valued(bindings.invocation(self, callee, node.args), array, as_value)

    def applier(self, function: Function, count: int, as_value: bool) -> Callable[[Frame, list[Operand]], Operand]:
        return function.applier(count)

    def unary(self, node: tree.Unary, array: bool, as_value: bool) -> Lazy:
        return application(self, registry.operator(f"unary {node.operator}"), "", (node.operand,), array, as_value)

    def chain(self, node: tree.Chain, array: bool, as_value: bool) -> Lazy:
        if node.operators[0] in reference_operators.OPERATORS:
            if node.operators[0] == ":":
                self.program.own_traits.add("reaches")
            combine = reference_operators.OPERATORS[node.operators[0]]
            parts = [self.compile(operand, array, False) for operand in node.operands]
            return self.valued(lambda frame: combine(frame, [part(frame) for part in parts]), array, as_value)
        first, *others = [self.compile(operand, array, True) for operand in node.operands]
        steps = [
            (registry.operator(sign).applier(2), other) for sign, other in zip(node.operators, others, strict=True)
        ]

        def run(frame: Frame) -> Operand:
            value = first(frame)
            for apply, other in steps:
                value = apply(frame, [value, other(frame)])
            return value

        return run


def with_last_addition(node: Node) -> Node:
    """Mark an addition or subtraction that ends the formula, because only that one snaps to zero."""
    if isinstance(node, tree.Chain) and node.operators[-1] in ("+", "-"):
        return tree.Chain((*node.operators[:-1], f"last {node.operators[-1]}"), node.operands)
    return node


def _missing_link() -> Lazy:
    return uncalculable("it uses a linked workbook whose values are not stored in this one", REF)


_METHODS = {
    tree.Constant: "literal",
    tree.EmptyArgument: "literal",
    tree.Parentheses: "parentheses",
    tree.Number: "number",
    tree.ArrayConstant: "array_constant",
    tree.Reference: "reference",
    tree.TableReference: "table_reference",
    tree.Name: "name",
    tree.Call: "call",
    tree.Invocation: "invocation",
    tree.Unary: "unary",
    tree.Chain: "chain",
}
