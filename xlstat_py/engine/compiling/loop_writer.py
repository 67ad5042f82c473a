"""Write a formula as the expression of a generated loop."""

from __future__ import annotations

from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

from ...functions.declaring import registry
from ...functions.declaring.frame import Lazy
from ...functions.declaring.parameters import KINDS, CallStyle
from ...functions.declaring.registry import Function
from ...syntax import tree
from ...syntax.tree import Node
from .compiler import Compiler, with_last_addition
from .loop_code import Code, Conversions, Form
from .loop_source import spelled_out
from .loops import GROWING, Hoisted, Loop, Unsuited
from .reads import Read
from .reference_operators import OPERATORS
from .substitution import without_variables

_MOST_NODES = 240
_DEEPEST = 150
"""Python's parser refuses 200 nested brackets."""
_TRUTHS = KINDS["Truths"], KINDS["Logicals"]


class _Part(NamedTuple):
    run: Lazy
    is_apart: bool
    """Whether it is sure to read no cell being calculated."""
    traits: set[str]


def _size(root: Node) -> int:
    return sum(1 + len(tree.children(node)) for node in tree.walk(root))


def write_loop(compiler: Compiler, root: Node, live: dict[Read, int]) -> Loop:
    if compiler.sheet.lotus_rules or _size(root) > _MOST_NODES:
        raise Unsuited
    loop = Loop(live)
    loop.result = _Writer(compiler, loop).result(root)
    if max(accumulate((mark in "([") - (mark in ")]") for mark in loop.result)) > _DEEPEST:
        raise Unsuited
    return loop


class _Writer:
    def __init__(self, compiler: Compiler, loop: Loop) -> None:
        self._compiler, self._loop, self._live, self._as = compiler, loop, loop.live, Conversions()
        self._branches, self._draws = 0, list[bool]()
        """How many conditions the present node is under, and for each volatile part whether it is under any."""

    def result(self, root: Node) -> str:
        code = self._inline(with_last_addition(root), False)
        # A random number depends on how many the cell has drawn, so only the last part may be one that is passed over.
        if any(self._draws[:-1]):
            raise Unsuited
        return self._as.result(code)

    def _function(self, node: Node) -> Function | None:
        if isinstance(node, tree.Chain):
            return None if node.operators[0] in OPERATORS else registry.operator(node.operators[-1])
        if isinstance(node, tree.Unary):
            return registry.operator(f"unary {node.operator}")
        return self._compiler.function(node) if isinstance(node, tree.Call) else None

    def _apart(self, node: Node, array: bool, as_value: bool) -> _Part:
        """The node compiled by itself."""
        compiler = type(self._compiler)(self._compiler.programs, self._compiler.scope, self._compiler.sheet, False)
        run, program = compiler.compile(node, array, as_value), compiler.program
        return _Part(
            run, "indirect" not in program.traits and self._live.keys().isdisjoint(program.reads), program.traits
        )

    def _read(self, node: Node) -> Read | None:
        if not isinstance(node, tree.TableReference) or node.prefix or not node.table:
            return self._compiler.single_read(node)
        table = self._compiler.scope.tables.get(node.table.lower())
        if table and "this row" in node.parts:
            top, bottom = table.rect.top + table.header_rows, table.rect.bottom - table.totals_rows
            self._loop.rows = range(max(self._loop.rows.start, top), min(self._loop.rows.stop, bottom))
        return Read.of_table(table, node) if table else None

    def _cells(self, node: Node) -> list[Code] | None:
        """The variables that hold the cells of a small live reference."""
        read = self._read(node)
        if read is None or self._live.get(read, 0) <= 0:
            return None
        if read not in self._loop.reads:
            self._loop.reads.append(read)
        return [Code(f"x{self._loop.reads.index(read)}_{at}", Form.BOXED) for at in range(self._live[read])]

    def _emit(self, node: Node, coerced: bool = False) -> Code:
        """A part that cannot be written out is evaluated in the usual way, for one cell at a time."""
        lists = self._loop.arguments()
        lengths = list(map(len, lists))
        try:
            return self._inline(node, coerced)
        except Unsuited:
            for each, length in zip(lists, lengths, strict=True):
                del each[length:]
            self._loop.searches = {at: it for at, it in self._loop.searches.items() if at < len(self._loop.functions)}
            if "volatile" in (part := self._apart(node, False, True)).traits:
                raise
            return Code(f"box({self._passed(part.run)}(frame_at(here)))", Form.BOXED)

    def _inline(self, node: Node, coerced: bool) -> Code:
        if isinstance(node, tree.Parentheses):
            return self._inline(node.inner, coerced)
        if isinstance(node, tree.Number):
            self._loop.numbers.append(node.param)
            return Code(f"k{len(self._loop.numbers) - 1}", Form.NUMBER)
        if isinstance(node, tree.Constant) and isinstance(node.value, bool):
            return Code(str(node.value is True), Form.LOGICAL)
        if (cells := self._cells(node)) and len(cells) == 1:
            return cells[0]
        function, (run, is_apart, traits) = self._function(node), self._apart(node, False, True)
        if is_apart:
            self._draws += [self._branches > 0] * ("volatile" in traits)
            logical, name = function is not None and function.signature.gives_logical, f"h{len(self._loop.hoisted)}"
            self._loop.hoisted.append(Hoisted(run, logical, coerced))
            if logical:
                return Code(f"({name} != 0 if {name} == {name} else leave())", Form.LOGICAL)
            return Code(name, Form.BOXED)
        if (
            function
            and function.indirect
            and all(self._apart(arg, False, True).is_apart for arg in self._read_args(node))
        ):
            return self._reached(node)
        if isinstance(node, tree.Call) and node.name.upper() == "LET" and not traits:
            return self._let(node)
        if function is None or function.indirect or function.volatile:
            raise Unsuited
        if isinstance(node, tree.Chain):
            coerced = function.signature.style is CallStyle.KERNEL
            result = self._emit(node.operands[0], coerced)
            for sign, operand in zip(node.operators, node.operands[1:], strict=True):
                result = self._apply(registry.operator(sign), [result, self._emit(operand, coerced)], coerced)
            return result
        return self._call(function, tree.children(node))

    def _let(self, node: tree.Call) -> Code:
        """With its variables written out. They have to be single values, since LET makes an array formula."""
        if (parts := without_variables(node)) is None or sum(map(_size, parts)) > _MOST_NODES:
            raise Unsuited
        for part in parts:
            self._require_one_value(part)
        # A variable waits for its cells even if the result does not use it.
        *variables, result = map(self._emit, parts)
        return Code(f"({''.join(f'{self._as.result(each)}, ' for each in variables)}{result.text})[-1]", result.form)

    def _read_args(self, node: Node) -> tuple[Node, ...]:
        function, args = self._function(node), tree.children(node)
        return args[1:] if function and not function.reads and args and isinstance(args[0], tree.Reference) else args

    def _reached(self, node: Node) -> Code:
        if "volatile" in (part := self._apart(node, False, False)).traits:
            raise Unsuited
        self._loop.references.append(part.run)
        return Code("w{0}[c{0}]".format(len(self._loop.references) - 1), Form.BOXED)

    def _call(self, function: Function, args: tuple[Node, ...]) -> Code:
        signature = function.signature
        if not signature.accepts(len(args)) or tree.EmptyArgument in map(type, args):
            raise Unsuited
        if function.picks == "by condition":
            return self._as.choice(*[*self._choices(args), Code("False", Form.LOGICAL)][:3])
        if function.picks == "by first condition" and not len(args) % 2:
            codes = self._choices(args)
            return self._as.first_choice(codes[::2], codes[1::2])
        if function.picks == "by position":
            index, *options = self._choices(args)
            return self._as.first_choice(self._as.positions(index, len(options)), options)
        if function.picks == "by value" and all(type(case) in (tree.Constant, tree.Number) for case in args[1:-1:2]):
            return self._as.by_value(partial(self._apply, registry.operator("=")), *self._choices(args))
        if function.picks == "first":
            # An error would have a general part evaluated twice.
            first = self._inline(args[0], False)
            return Code(self._as.unless_number(first, "sound"), Form.BOXED) if first.form is Form.BOXED else first
        if function.picks == "first if a number":
            if not ((callee := self._function(args[0])) and callee.indirect):
                self._require_one_value(args[0])
            first = self._inline(args[0], False)
            return Code(self._as.number(first, first.form is Form.LOGICAL), Form.NUMBER)
        if signature.style is CallStyle.SAMPLE:
            return self._of_strip(function, args) or self._apply(
                function, [c for arg in args for c in self._sample(arg)]
            )
        if signature.style not in (CallStyle.KERNEL, CallStyle.GENERAL):
            raise Unsuited
        if signature.takes_frame and function.picks != "by search":
            raise Unsuited
        codes = []
        for arg, parameter in zip(args, signature.parameters(len(args)), strict=True):
            if parameter.kind.takes_value and not isinstance(arg, tree.Constant):
                if function.toolpak:
                    self._require_one_value(arg)
                codes.append(self._emit(arg))
                continue
            run, is_apart, traits = self._apart(arg, function.arrays, False)
            if traits or not is_apart:
                raise Unsuited
            self._loop.fixed.append(run)
            codes.append(Code(f"g{len(self._loop.fixed) - 1}", Form.OPERAND))
        code = self._apply(function, codes)
        if function.picks == "by search":
            tables = [at for at, each in enumerate(signature.parameters(len(args))) if not each.kind.takes_value]
            self._loop.searches[len(self._loop.functions) - 1] = tables
        return code

    def _choices(self, args: tuple[Node, ...]) -> list[Code]:
        """Only the first is sure to be evaluated."""
        first = self._emit(args[0])
        self._branches += 1
        others = list(map(self._emit, args[1:]))
        self._branches -= 1
        return [first, *others]

    def _of_strip(self, function: Function, args: tuple[Node, ...]) -> Code | None:
        read = self._compiler.single_read(args[0])
        kind = function.signature.fixed[0].kind
        if len(args) > 1 or not read or self._live.get(read, 0) >= 0:
            return None
        if kind.blanks_of_arrays or kind in _TRUTHS:
            raise Unsuited
        folds = bool(function.running and function.on_floats) and kind is KINDS["Sample"]
        self._loop.strips.append((function, read, folds and self._live[read] == GROWING))
        return Code("r{0}(b{0}_0, b{0}_1, b{0}_2)".format(len(self._loop.strips) - 1), Form.UNCHECKED)

    def _sample(self, node: Node) -> list[Code]:
        """An aggregate's argument, which has to be a small range or sure to be one value."""
        if cells := self._cells(node):
            return cells
        self._require_one_value(node)
        return [self._emit(node)]

    def _require_one_value(self, node: Node) -> None:
        for part in tree.walk(node):
            read, function = self._read(part), self._function(part)
            simple = isinstance(part, tree.Number | tree.Constant | tree.Parentheses)
            if not (
                simple
                or (read and read.is_cell)
                or (function and (function.signature.single_result or function.picks not in (None, "by search")))
            ):
                raise Unsuited

    def _passed(self, callee: Any) -> str:
        """The variable by which the loop gets a Python function."""
        self._loop.functions.append(callee)
        return f"f{len(self._loop.functions) - 1}"

    def _apply(self, function: Function, args: list[Code], coerced: bool = False) -> Code:
        signature, forms = function.signature, [arg.form for arg in args]
        logical, is_sample = signature.gives_logical, signature.style is CallStyle.SAMPLE
        if function.compares and {Form.BOXED, Form.LOGICAL} & set(forms):
            return self._as.comparison(self._passed(function.on_floats), self._passed(function.body), *args)
        takes_floats = signature.style is CallStyle.KERNEL and signature.only_numbers and not logical
        if takes_floats and not function.on_floats and not {Form.OPERAND, Form.LOGICAL} & set(forms):
            listed = ", ".join(f"F64({self._as.number(arg, coerced)})" for arg in args)
            return Code(f"float({self._passed(function.body)}({listed}))", Form.UNCHECKED)
        if not function.on_floats or any(
            form is Form.OPERAND or (form is Form.LOGICAL and not coerced and parameter.kind not in _TRUTHS)
            for form, parameter in zip(forms, signature.parameters(len(args)), strict=True)
        ):
            # An aggregate treats text and logicals in a reference otherwise than those that it is handed.
            listed = ", ".join(self._as.unless_number(arg, "refuse" if is_sample else "unbox") for arg in args)
            frame = "frame_at(here)" if signature.takes_frame else "frame"
            call = f"{self._passed(function.applier(len(args)))}({frame}, [{listed}])"
            return Code(f"logical({call})", Form.LOGICAL) if logical else Code(f"box({call})", Form.BOXED)
        texts = [self._as.number(arg, coerced, function.keeps_infinity) for arg in args]
        if function.arithmetic:
            return Code(spelled_out(function.on_floats, texts), Form.UNCHECKED)
        if function.on_floats in (min, max) and len(texts) == 2:
            return self._as.extreme("<" if function.on_floats is min else ">", *texts)
        listed = f"({', '.join(texts)},)" if is_sample else ", ".join(texts)
        return Code(f"{self._passed(function.on_floats)}({listed})", Form.LOGICAL if logical else Form.UNCHECKED)
