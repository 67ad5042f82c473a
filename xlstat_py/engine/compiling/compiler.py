"""A formula's tree to closures. One closure serves a single cell and a batch alike."""

from __future__ import annotations

from collections.abc import Callable
from typing import Protocol

from ...functions.declaring import registry
from ...functions.declaring.frame import OMITTED, Frame, Lazy, Operand
from ...functions.declaring.operands import dereference, intersect
from ...functions.declaring.registry import Function
from ...model.book import Book
from ...model.grids import Areas
from ...model.scope import DefinedName, Scope
from ...model.sheet import Sheet
from ...syntax import tree
from ...syntax.shape import Params, Shape
from ...syntax.tree import Node
from ...values.errors import NAME, REF
from . import bindings, links, lotus_rules, reference_operators, table_references, whole_columns
from .calls import application
from .program import Program, constant, uncalculable
from .reads import Read, area_reader, cell_reader

_LONGEST_JOIN = 16
"""Up to this many texts are joined at once. What that makes may be as long as all of them."""


class Definitions(Protocol):
    """What the names in a formula stand for."""

    book: Book

    def name(self, defined: DefinedName, scope: Scope, sheet: Sheet) -> Program: ...

    def function(self, name: str) -> Function | None: ...

    def custom_function(self, name: str) -> Function | None: ...


class Compiler:
    """`array_formula` is the whole formula's mode. A node's `array` is also set inside SUMPRODUCT and the like."""

    def __init__(
        self, programs: Definitions, scope: Scope, sheet: Sheet, array_formula: bool, bound: Params | None = None
    ) -> None:
        self.programs, self.scope, self.sheet = programs, scope, sheet
        self.array_formula, self.bound = array_formula, bound
        self.program = Program()
        self.outermost: tuple[Node, ...] = ()
        self.sampled: tuple[Node, ...] = ()
        """The arguments of a call whose result goes straight into a sample."""
        self.shortenings = 0
        """How many of the calls around this one are being compiled for chosen rows."""
        self.variables: frozenset[str] = frozenset()

    def root(self, shape: Shape, as_value: bool) -> Lazy:
        if shape.tree is None:
            self.program.own_traits.add("indirect")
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
            return links.missing()
        reads = [Read.of_reference(sheet, node, self.bound) for sheet in self.sheets_of(node.prefix, scope)]
        if is_read:
            states = {read.sheet.link_state for read in reads}
            if "not stored" in states:
                return links.missing()
            if "unreadable" in states:
                is_one = len(reads) > 1 or (as_value and (node.is_cell or not array))
                return constant(REF) if is_one else links.unreadable(reads[0])
            self.program.own_reads.update(dict.fromkeys(reads))
        if not reads:
            return constant(REF)
        if node.prefix is None or node.prefix.last_sheet is None:
            return self.read(reads[0], array, as_value)

        def across_sheets(frame: Frame) -> Operand:
            return Areas([read.area(frame.params, *frame.cell()) for read in reads], True)  # type: ignore[misc]

        return constant(REF) if as_value else across_sheets

    def single_read(self, node: Node) -> Read | None:
        """The range that a node stands for, if it is a plain reference or a name for one."""
        if isinstance(node, tree.Name) and not node.prefix and not self.sheet.link_state:
            defined = self.scope.name(node.name, self.sheet)
            return defined and self.programs.name(defined, self.scope, self.sheet).reference
        if not isinstance(node, tree.Reference) or (node.prefix and node.prefix.last_sheet):
            return None
        sheets = self.sheets_of(node.prefix, scope) if (scope := self.scope_of(node.prefix)) else []
        return Read.of_reference(sheets[0], node, self.bound) if sheets and not sheets[0].link_state else None

    def read(self, read: Read, array: bool, as_value: bool) -> Lazy:
        return cell_reader(read) if as_value and read.is_cell else self.valued(area_reader(read), array, as_value)

    def table_reference(self, node: tree.TableReference, array: bool, as_value: bool) -> Lazy:
        return table_references.compiled(self, node, array, as_value)

    def is_variable(self, node: tree.Name | tree.Call) -> bool:
        """Without its mark, a variable's name is that of a function or a defined name."""
        return node.mark in ("_xlpm.", "_xlop.") and node.name.lower() in self.variables

    def function(self, node: tree.Call) -> Function | None:
        """None for a variable, a defined name, a macro or an add-in."""
        if self.is_variable(node):
            return None
        if node.mark in ("_xll.", "_xludf."):
            return self.programs.custom_function(node.name)
        function = self.programs.function(node.name)
        return registry.find(function.lotus) if function and function.lotus and self.sheet.lotus_rules else function

    def defined(self, node: tree.Name) -> Lazy | None:
        """A variable, a defined name or a table. None if there is no such thing."""
        key = node.name.lower()
        if self.is_variable(node):
            return lambda frame: frame.variables[key]  # type: ignore[index]
        scope = self.scope_of(node.prefix)
        if scope is None:
            return links.missing()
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
        if not node.mark and (read := self.single_read(node)):
            self.program.own_reads[read] = None
            return self.read(read, array, as_value)
        found = None if node.mark.startswith("_xleta.") and self.programs.function(node.name) else self.defined(node)
        if found is not None:
            return self.valued(found, array, as_value)
        find = self.programs.function if node.mark.startswith("_xleta.") else self.programs.custom_function
        function = None if node.prefix else find(node.name)
        if function and function.volatile:
            self.program.own_traits.add("volatile")
        return constant(NAME) if function is None else bindings.built_in_as_lambda(function)

    def call(self, node: tree.Call, array: bool, as_value: bool) -> Lazy:
        name = node.name.upper()
        if name in bindings.FORMS and not self.is_variable(node):
            form = bindings.FORMS[name](self, node.args)
            return self.valued(
                whole_columns.shortened_let(self, node, form) if name == "LET" else form, array, as_value
            )
        function = self.function(node)
        if function is not None:
            return application(self, function, node.name, node.args, array, as_value)
        if name.startswith("__XLUDF."):
            # Google Sheets writes this for what Excel lacks, and counts on #NAME? to reach the value in its IFERROR.
            return constant(NAME)
        callee = self.defined(tree.Name(None, node.name, node.mark))
        callee = callee or uncalculable(f"{node.name} is a macro, an add-in or an unknown function")
        return self.valued(bindings.invocation(self, callee, node.args), array, as_value)

    def invocation(self, node: tree.Invocation, array: bool, as_value: bool) -> Lazy:
        named = node.callee
        # A link lists the functions of its add-in among its names.
        if isinstance(named, tree.Name) and (self.scope_of(named.prefix) is not self.scope or not self.defined(named)):
            if function := self.programs.custom_function(named.name):
                return application(self, function, named.name, node.args, array, as_value)
            callee = uncalculable(f"{named.name} is a macro or an add-in function")
        else:
            callee = self.compile(named, True, False)
        return self.valued(bindings.invocation(self, callee, node.args), array, as_value)

    def by_sheet_rules(self, function: Function, count: int, apply: lotus_rules.Applier) -> lotus_rules.Applier:
        return lotus_rules.applier(function, count, apply) if self.sheet.lotus_rules else apply

    def applier(self, function: Function, count: int, as_value: bool) -> Callable[[Frame, list[Operand]], Operand]:
        return function.applier(count)

    def unary(self, node: tree.Unary, array: bool, as_value: bool) -> Lazy:
        return application(self, registry.operator(f"unary {node.operator}"), "", (node.operand,), array, as_value)

    def chain(self, node: tree.Chain, array: bool, as_value: bool) -> Lazy:
        if node.operators[0] == "&" and 2 < len(node.operands) <= _LONGEST_JOIN:
            return application(self, registry.operator("&"), "", node.operands, array, True)
        if node.operators[0] in reference_operators.OPERATORS:
            if node.operators[0] == ":":
                self.program.own_traits.add("indirect")
            combine = reference_operators.OPERATORS[node.operators[0]]
            parts = [self.compile(operand, array, False) for operand in node.operands]
            return self.valued(lambda frame: combine(frame, [part(frame) for part in parts]), array, as_value)
        first, steps = self.compile(node.operands[0], array, True), []
        for at, operator in enumerate(map(registry.operator, node.operators), 1):
            apply = self.by_sheet_rules(operator, 2, operator.applier(2))
            steps.append((apply, self.compile(node.operands[at], array, True)))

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
