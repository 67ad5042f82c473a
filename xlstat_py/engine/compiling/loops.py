"""Generate a Python loop over floats for one shape of formula.

The loop is only a shortcut. It serves a cell whose inputs and steps are all ordinary, and hands any other to the
general path. Its source is built from our own text and from indexes: nothing that a workbook says gets into it.
"""

from __future__ import annotations

from itertools import accumulate
from typing import Any, NamedTuple

from ...functions.declaring import registry
from ...functions.declaring.frame import Lazy
from ...functions.declaring.parameters import KINDS, CallStyle
from ...functions.declaring.registry import Function
from ...model.sheet import Sheet
from ...syntax import tree
from ...syntax.tree import Node
from .compiler import Compiler, with_last_addition
from .loop_code import Code, Conversions, Form
from .loop_source import compiled, spelled_out
from .reads import Read
from .reference_operators import OPERATORS

_MOST_NODES = 240
_DEEPEST = 150
"""Python's parser refuses 200 nested brackets."""
_TRUTHS = KINDS["Truths"], KINDS["Logicals"]
STRIP, GROWING = -1, -2
"""In place of a long range's size: it is a part of one row or column, and perhaps its start is fixed."""


class Unsuited(Exception):
    """A part of the formula reads the cells being calculated in a way that a loop cannot follow."""


class Hoisted(NamedTuple):
    """A part that reads none of the cells being calculated, and is evaluated beforehand for all cells at once."""

    run: Lazy
    logical: bool
    coerced: bool
    """Whether it stands where a blank or a text is converted to a number."""


class _Part(NamedTuple):
    run: Lazy
    is_apart: bool
    """Whether it is sure to read no cell being calculated."""
    traits: set[str]


class Loop:
    """`live` has the ranges that may hold cells being calculated, each with its size if that is small, or 0.

    For each cell the generated code takes the addresses of `reads` and `strips`, then `numbers` and `hoisted`.
    """

    def __init__(self, compiler: Compiler, root: Node, live: dict[Read, int]) -> None:
        if compiler.sheet.lotus_rules or sum(1 + len(tree.children(node)) for node in tree.walk(root)) > _MOST_NODES:
            raise Unsuited
        self._compiler, self._live, self._as = compiler, live, Conversions()
        self.reads: list[Read] = []
        self.strips: list[tuple[Function, Read, bool]] = []
        """An aggregate, its long range, and whether it can go on from its result for the cell before."""
        self.numbers: list[int] = []
        self.hoisted: list[Hoisted] = []
        self.functions: list[Any] = []
        self.fixed: list[Lazy] = []
        """Ranges and constants that are passed to functions, and must be the same for all cells."""
        self._branches, self._draws = 0, list[bool]()
        """How many conditions the present node is under, and for each volatile part whether it is under any."""
        self._result = self._as.result(self._inline(with_last_addition(root), False))
        # A random number depends on how many the cell has drawn, so only the last part may be one that is passed over.
        if any(self._draws[:-1]):
            raise Unsuited
        if max(accumulate((mark in "([") - (mark in ")]") for mark in self._result)) > _DEEPEST:
            raise Unsuited
        self._runs: dict[str, Any] = {}

    @property
    def has_general_parts(self) -> bool:
        return "frame_at" in self._result

    @property
    def loaded_sheets(self) -> list[Sheet]:
        """For each address among a cell's arguments."""
        return [read.sheet for read in self.reads for _ in range(self._live[read])]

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

    def _cells(self, node: Node) -> list[Code] | None:
        """The variables that hold the cells of a small live reference."""
        read = self._compiler.single_read(node)
        if read is None or self._live.get(read, 0) <= 0:
            return None
        if read not in self.reads:
            self.reads.append(read)
        return [Code(f"x{self.reads.index(read)}_{at}", Form.BOXED) for at in range(self._live[read])]

    def _emit(self, node: Node, coerced: bool = False) -> Code:
        """A part that cannot be written out is evaluated in the usual way, for one cell at a time."""
        lists: list[list[Any]] = [self.reads, self.strips, self.numbers, self.hoisted, self.functions, self.fixed]
        lengths = list(map(len, lists))
        try:
            return self._inline(node, coerced)
        except Unsuited:
            for each, length in zip(lists, lengths, strict=True):
                del each[length:]
            if "volatile" in (part := self._apart(node, False, True)).traits:
                raise
            return Code(f"box({self._passed(part.run)}(frame_at(here)))", Form.BOXED)

    def _inline(self, node: Node, coerced: bool) -> Code:
        if isinstance(node, tree.Parentheses):
            return self._inline(node.inner, coerced)
        if isinstance(node, tree.Number):
            self.numbers.append(node.param)
            return Code(f"k{len(self.numbers) - 1}", Form.NUMBER)
        if isinstance(node, tree.Constant) and isinstance(node.value, bool):
            return Code(str(node.value is True), Form.LOGICAL)
        if (cells := self._cells(node)) and len(cells) == 1:
            return cells[0]
        function, (run, is_apart, traits) = self._function(node), self._apart(node, False, True)
        if is_apart:
            self._draws += [self._branches > 0] * ("volatile" in traits)
            logical, name = function is not None and function.signature.gives_logical, f"h{len(self.hoisted)}"
            self.hoisted.append(Hoisted(run, logical, coerced))
            if logical:
                return Code(f"({name} != 0 if {name} == {name} else leave())", Form.LOGICAL)
            return Code(name, Form.BOXED)
        if function is None or function.indirect or function.volatile:
            raise Unsuited
        if isinstance(node, tree.Chain):
            coerced = function.signature.style is CallStyle.KERNEL
            result = self._emit(node.operands[0], coerced)
            for sign, operand in zip(node.operators, node.operands[1:], strict=True):
                result = self._apply(registry.operator(sign), [result, self._emit(operand, coerced)], coerced)
            return result
        return self._call(function, tree.children(node))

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
        if function.picks == "first":
            first = self._emit(args[0])
            return Code(self._as.unless_number(first, "sound"), Form.BOXED) if first.form is Form.BOXED else first
        if signature.style is CallStyle.SAMPLE:
            return self._of_strip(function, args) or self._apply(
                function, [c for arg in args for c in self._sample(arg)]
            )
        if signature.style not in (CallStyle.KERNEL, CallStyle.GENERAL) or signature.takes_frame:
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
            self.fixed.append(run)
            codes.append(Code(f"g{len(self.fixed) - 1}", Form.OPERAND))
        return self._apply(function, codes)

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
        self.strips.append((function, read, folds and self._live[read] == GROWING))
        return Code("r{0}(b{0}_0, b{0}_1, b{0}_2)".format(len(self.strips) - 1), Form.UNCHECKED)

    def _sample(self, node: Node) -> list[Code]:
        """An aggregate's argument, which has to be a small range or sure to be one value."""
        if cells := self._cells(node):
            return cells
        self._require_one_value(node)
        return [self._emit(node)]

    def _require_one_value(self, node: Node) -> None:
        for part in tree.walk(node):
            read, function = self._compiler.single_read(part), self._function(part)
            simple = isinstance(part, tree.Number | tree.Constant | tree.Parentheses)
            if not (
                simple
                or (read and read.is_cell)
                or (function and (function.signature.single_result or function.picks == "by condition"))
            ):
                raise Unsuited

    def _passed(self, callee: Any) -> str:
        """The variable by which the loop gets a Python function."""
        self.functions.append(callee)
        return f"f{len(self.functions) - 1}"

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
            call = f"{self._passed(function.once(len(args)))}(frame, [{listed}])"
            return Code(f"logical({call})", Form.LOGICAL) if logical else Code(f"box({call})", Form.BOXED)
        texts = [self._as.number(arg, coerced, function.keeps_infinity) for arg in args]
        if function.arithmetic:
            return Code(spelled_out(function.on_floats, texts), Form.UNCHECKED)
        listed = f"({', '.join(texts)},)" if is_sample else ", ".join(texts)
        return Code(f"{self._passed(function.on_floats)}({listed})", Form.LOGICAL if logical else Form.UNCHECKED)

    def run(self, template: str) -> Any:
        """The generated function, in one of the templates of `loop_source`."""

        def numbered(letter: str, items: list[Any]) -> list[str]:
            return [f"{letter}{at}" for at in range(len(items))]

        if template not in self._runs:
            cells = [(at, f"{at}_{i}") for at, read in enumerate(self.reads) for i in range(self._live[read])]
            shared = ["frame", "frame_at", "unbox", "box", *numbered("v", self.reads), *numbered("r", self.strips)]
            varying = [f"a{name}" for _, name in cells] + [
                f"{b}_{i}" for b in numbered("b", self.strips) for i in "012"
            ]
            source = template.format(
                shared=", ".join(shared + numbered("f", self.functions) + numbered("g", self.fixed)),
                varying=", ".join(varying + numbered("k", self.numbers) + numbered("h", self.hoisted)),
                loads="; ".join(f"x{name} = v{at}[a{name}]" for at, name in cells),
                loaded=", ".join(f"x{name}" for _, name in cells),
                result=self._result,
            )
            self._runs[template] = compiled(source)
        return self._runs[template]
