"""Expressions of a generated loop, and how one kind of them becomes another."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from itertools import count
from typing import NamedTuple

from .loop_source import tidied, unless_number


class Form(Enum):
    NUMBER = "a float that Excel could hold"
    UNCHECKED = "a float that may be infinite, subnormal or a negative zero"
    LOGICAL = "a bool"
    BOXED = "any cell as a float, even a pending one"
    OPERAND = "a range or a constant, as a function takes it"


class Code(NamedTuple):
    text: str
    form: Form


class Conversions:
    """It hands out the temporary variables of one loop."""

    def __init__(self) -> None:
        self._names = map("t{}".format, count())

    def number(self, code: Code, coerced: bool = False, keep_infinity: bool = False) -> str:
        """Unless it is `coerced`, a logical stays a bool and a blank is left to the general path."""
        if code.form is Form.BOXED:
            return self.unless_number(code, "zero" if coerced else "refuse")
        if code.form is Form.LOGICAL and coerced:
            return f"(1.0 if {code.text} else 0.0)"
        return tidied(code.text, next(self._names), keep_infinity) if code.form is Form.UNCHECKED else code.text

    def unless_number(self, code: Code, helper: str) -> str:
        return unless_number(code.text, next(self._names), helper) if code.form is Form.BOXED else self.number(code)

    def boxed(self, code: Code) -> str:
        if code.form is Form.LOGICAL:
            return f"(TRUE if {code.text} else FALSE)"
        return code.text if code.form is Form.BOXED else self.number(code)

    def result(self, code: Code) -> str:
        return self.boxed(code) if code.form is Form.LOGICAL else self.unless_number(code, "result")

    def choice(self, test: Code, first: Code, second: Code) -> Code:
        condition, forms = self.unless_number(test, "truth"), {first.form, second.form}
        if len(forms) == 1 or forms == {Form.NUMBER, Form.UNCHECKED}:
            form = first.form if len(forms) == 1 else Form.UNCHECKED
            return Code(f"({first.text} if {condition} else {second.text})", form)
        return Code(f"({self.boxed(first)} if {condition} else {self.boxed(second)})", Form.BOXED)

    def first_choice(self, tests: list[Code], options: list[Code]) -> Code:
        found = Code("leave()", options[-1].form)
        for test, option in zip(reversed(tests), reversed(options), strict=True):
            found = self.choice(test, option, found)
        return found

    def positions(self, index: Code, count: int) -> list[Code]:
        """Tests, to be made in order, of whether it is 1, 2 and so on."""
        name = next(self._names)
        sides = [f"({name} := {self.number(index)})", *[name] * (count - 1)]
        return [Code(f"({side} == {at})", Form.LOGICAL) for at, side in enumerate(sides, 1)]

    def by_value(self, equal: Callable[[list[Code]], Code], wanted: Code, *cases: Code) -> Code:
        """The cases are values and results in turn, and perhaps a default. A blank is wanted as 0."""
        name, default = next(self._names), [cases[-1]] * (len(cases) % 2)
        sides = [f"({name} := {self.result(wanted)})", *[name] * (len(cases) // 2 - 1)]
        tests = [equal([Code(side, Form.BOXED), case]) for side, case in zip(sides, cases[:-1:2], strict=True)]
        return self.first_choice(tests + [Code("True", Form.LOGICAL)] * len(default), [*cases[1::2], *default])

    def extreme(self, sign: str, left: str, right: str) -> Code:
        """The lesser or the greater of two numbers, at a third of the cost of Python's `min`."""
        a, b = next(self._names), next(self._names)
        return Code(f"({a} if ({a} := {left}) {sign} ({b} := {right}) else {b})", Form.NUMBER)

    def comparison(self, of_numbers: str, of_cells: str, left: Code, right: Code) -> Code:
        """`of_numbers` and `of_cells` name the two functions that can compare."""
        a, b = next(self._names), next(self._names)
        both = f"(({a} := {self.boxed(left)}) == {a}) & (({b} := {self.boxed(right)}) == {b})"
        others = f"{of_cells}(unbox(sound({a}) if {a} != {a} else {a}), unbox(sound({b}) if {b} != {b} else {b}))"
        return Code(f"({of_numbers}({a}, {b}) if {both} else {others})", Form.LOGICAL)
