"""Generate a Python loop over floats for one shape of formula.

The loop is only a shortcut. It serves a cell whose inputs and steps are all ordinary numbers, and hands any
other to the general path. Its source is built from our own text and from indexes: nothing that a workbook
says gets into it.
"""

from __future__ import annotations

from itertools import accumulate
from typing import Any, NamedTuple

from ...functions.declaring import registry
from ...functions.declaring.frame import Lazy
from ...functions.declaring.parameters import KINDS, CallStyle
from ...functions.declaring.registry import Function
from ...syntax import tree
from ...syntax.tree import Node
from .compiler import Compiler, with_last_addition
from .loop_source import compiled, loop_source, spelled_out, tidied
from .reads import Read
from .reference_operators import OPERATORS

_MOST_NODES = 240
_DEEPEST = 150
"""Python's parser refuses 200 nested brackets."""
_TRUTHS = KINDS["Truths"], KINDS["Logicals"]


class Unsuited(Exception):
    """A part of the formula reads the cells being calculated in a way that a loop cannot follow."""


class _Code(NamedTuple):
    text: str
    logical: bool = False
    unchecked: bool = False
    """Whether it may be infinite, subnormal or a negative zero."""
    fixed: bool = False
    """Whether it is one of `Loop.fixed`, which need not be a number."""


class Hoisted(NamedTuple):
    """A part that reads none of the cells being calculated, and is evaluated beforehand for all cells at once."""

    run: Lazy
    logical: bool
    coerced: bool
    """Whether it stands where a blank or a text is converted to a number."""


class Loop:
    """`live` has the ranges that may hold cells being calculated, each with its size if that is small, or 0.

    The generated function takes, for each cell, the addresses of `reads`, then `numbers` and `hoisted`.
    """

    def __init__(self, compiler: Compiler, root: Node, live: dict[Read, int]) -> None:
        if compiler.sheet.lotus_rules or sum(1 + len(tree.children(node)) for node in tree.walk(root)) > _MOST_NODES:
            raise Unsuited
        self._compiler, self._live, self._temporaries = compiler, live, 0
        self.reads: list[Read] = []
        self.numbers: list[int] = []
        self.hoisted: list[Hoisted] = []
        self.functions: list[Any] = []
        self.fixed: list[Lazy] = []
        """Ranges and constants that are passed to functions, and must be the same for all cells."""
        code = self._emit(with_last_addition(root))
        if max(accumulate((mark in "([") - (mark in ")]") for mark in code.text)) > _DEEPEST:
            raise Unsuited
        self.run = compiled(self._source(code))

    def _function(self, node: Node) -> Function | None:
        if isinstance(node, tree.Chain):
            return None if node.operators[0] in OPERATORS else registry.operator(node.operators[-1])
        if isinstance(node, tree.Unary):
            return registry.operator(f"unary {node.operator}")
        return self._compiler.function(node) if isinstance(node, tree.Call) else None

    def _apart(self, node: Node, array: bool, as_value: bool) -> Lazy | None:
        """The node compiled by itself, unless it may read a cell being calculated."""
        compiler = Compiler(self._compiler.programs, self._compiler.scope, self._compiler.sheet, False)
        run = compiler.compile(node, array, as_value)
        return run if self._live.keys().isdisjoint(compiler.program.reads) else None

    def _cells(self, node: Node) -> list[_Code] | None:
        """The variables that hold the cells of a small live reference."""
        read = self._compiler.single_read(node)
        if read is None or not self._live.get(read):
            return None
        if read not in self.reads:
            self.reads.append(read)
        return [_Code(f"x{self.reads.index(read)}_{at}") for at in range(self._live[read])]

    def _emit(self, node: Node, coerced: bool = False) -> _Code:
        if isinstance(node, tree.Parentheses):
            return self._emit(node.inner, coerced)
        if isinstance(node, tree.Number):
            self.numbers.append(node.param)
            return _Code(f"k{len(self.numbers) - 1}")
        if isinstance(node, tree.Constant):
            return _Code(str(node.value is True), True) if isinstance(node.value, bool) else _Code("leave()")
        function = self._function(node)
        if run := self._apart(node, False, True):
            logical = function is not None and function.signature.gives_logical
            self.hoisted.append(Hoisted(run, logical, coerced))
            return _Code(f"(h{len(self.hoisted) - 1} != 0)" if logical else f"h{len(self.hoisted) - 1}", logical)
        if (cells := self._cells(node)) and len(cells) == 1:
            return cells[0]
        if function is None:
            raise Unsuited
        if isinstance(node, tree.Chain):
            coerced = function.signature.style is CallStyle.KERNEL
            result = self._emit(node.operands[0], coerced)
            for sign, operand in zip(node.operators, node.operands[1:], strict=True):
                result = self._apply(registry.operator(sign), [result, self._emit(operand, coerced)])
            return result
        return self._call(function, tree.children(node))

    def _call(self, function: Function, args: tuple[Node, ...]) -> _Code:
        signature = function.signature
        if not signature.accepts(len(args)) or tree.EmptyArgument in map(type, args):
            raise Unsuited
        if function.picks == "by condition":
            test, first, second = [*map(self._emit, args), _Code("False", True)][:3]
            if first.text == "leave()":
                first = first._replace(logical=second.logical)
            unchecked = first.unchecked or second.unchecked
            other = second.text if first.logical == second.logical else "leave()"
            return _Code(f"({first.text} if {self._tidy(test)} else {other})", first.logical, unchecked)
        if function.picks == "first":
            return self._emit(args[0])
        if signature.style is CallStyle.SAMPLE:
            return self._apply(function, [code for arg in args for code in self._sample(arg)])
        if signature.style not in (CallStyle.KERNEL, CallStyle.GENERAL) or signature.takes_frame:
            raise Unsuited
        codes = []
        for arg, parameter in zip(args, signature.parameters(len(args)), strict=True):
            if parameter.kind.takes_value and not isinstance(arg, tree.Constant):
                codes.append(self._emit(arg))
            elif run := self._apart(arg, function.arrays, False):
                self.fixed.append(run)
                codes.append(_Code(f"g{len(self.fixed) - 1}", True, fixed=True))
            else:
                raise Unsuited
        return self._apply(function, codes)

    def _sample(self, node: Node) -> list[_Code]:
        """An aggregate's argument, which has to be a small range or sure to be one value."""
        if cells := self._cells(node):
            return cells
        for part in tree.walk(node):
            read, function = self._compiler.single_read(part), self._function(part)
            simple = isinstance(part, tree.Number | tree.Constant | tree.Parentheses)
            if not (
                simple
                or (read and read.is_cell)
                or (function and (function.signature.single_result or function.picks == "by condition"))
            ):
                raise Unsuited
        return [self._emit(node)]

    def _tidy(self, code: _Code, keep_infinity: bool = False) -> str:
        if code.logical or not code.unchecked:
            return code.text
        self._temporaries += 1
        return tidied(code.text, f"t{self._temporaries}", keep_infinity)

    def _passed(self, callee: Any) -> str:
        """The variable by which the loop gets a Python function."""
        self.functions.append(callee)
        return f"f{len(self.functions) - 1}"

    def _apply(self, function: Function, args: list[_Code]) -> _Code:
        signature, logical = function.signature, function.signature.gives_logical
        texts = [self._tidy(arg, function.keeps_infinity) for arg in args]
        listed = ", ".join(texts)
        if not function.on_floats or any(
            arg.fixed or (arg.logical and parameter.kind not in _TRUTHS)
            for arg, parameter in zip(args, signature.parameters(len(args)), strict=True)
        ):
            expected = "logical" if logical else "number"
            return _Code(f"{expected}({self._passed(function.once(len(args)))}(frame, [{listed}]))", logical)
        if function.arithmetic:
            return _Code(spelled_out(function.on_floats, texts), unchecked=True)
        listed = f"({listed},)" if signature.style is CallStyle.SAMPLE else listed
        return _Code(f"{self._passed(function.on_floats)}({listed})", logical, unchecked=True)

    def _source(self, code: _Code) -> str:
        def numbered(letter: str, items: list[Any]) -> list[str]:
            return [f"{letter}{at}" for at in range(len(items))]

        cells = [(at, f"{at}_{i}") for at, read in enumerate(self.reads) for i in range(self._live[read])]
        hoisted = numbered("h", self.hoisted)
        return loop_source(
            shared=numbered("v", self.reads) + numbered("f", self.functions) + numbered("g", self.fixed),
            varying=[f"a{name}" for _, name in cells] + numbered("k", self.numbers) + hoisted,
            loads={f"x{name}": f"v{at}[a{name}]" for at, name in cells},
            hoisted=hoisted,
            expression=code.text,
            logical=code.logical,
        )
