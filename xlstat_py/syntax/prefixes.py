"""Supply the prefixes that a library such as openpyxl left out. Without them Excel shows #NAME?."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .function_names import BUILT_IN, FILE_PREFIXES, declares
from .tokens import FormulaError, Token, tokenize

_PREFIXES = r"(?i)(?:_xl(?:fn|ws|pm|op|eta|udf|l)\.)+(?=[^\d.(])"
_OPTIONAL = r"\[[^\W\d]\w*\]"
_FUNCTION_FROM = {"BYCOL": 1, "BYROW": 1, "GROUPBY": 2, "MAKEARRAY": 2, "MAP": 1, "PIVOTBY": 3, "REDUCE": 2, "SCAN": 2}
"""Where these take a function: as their last argument, or as this one if options follow."""
_WITH_OPTIONS = ("GROUPBY", "PIVOTBY")
_AS_VALUES = BUILT_IN - {"TRUE", "FALSE"}


def split_mark(name: str) -> tuple[str, str]:
    """The prefixes that a file puts before a function's or a variable's name, in lower case, and the name."""
    found = re.match(_PREFIXES, name) if name[0] == "_" else None
    return (found[0].lower(), name[found.end() :]) if found else ("", name)


class _Bracket:
    """An open call, parenthesis or array constant."""

    def __init__(
        self, variables: dict[str, bool], function: str = "", is_bare: bool = False, holds_functions: bool = False
    ) -> None:
        self.function, self.is_bare, self.holds_functions, self.position = function, is_bare, holds_functions, 0
        self.variables = variables
        """Those in scope, and whether each was declared without its prefix."""
        self.declared: dict[str, bool] = {}
        """A variable of LET is not in scope in its own value."""

    def next_argument(self) -> None:
        self.position += 1
        if declares(self.function, self.position) and self.declared:
            self.variables, self.declared = self.variables | self.declared, {}

    def wants_function(self, is_last: bool) -> bool:
        if not (self.is_bare and self.function in _FUNCTION_FROM):
            return self.holds_functions
        first = _FUNCTION_FROM[self.function]
        return self.position == first if self.function in _WITH_OPTIONS else is_last and self.position >= first


def _respelled(tokens: list[Token]) -> Iterator[tuple[Token, str]]:
    brackets = [_Bracket({})]
    for before, token, after in zip([tokens[-1], *tokens], tokens, tokens[1:], strict=False):
        inner = brackets[-1]
        mark, name = split_mark(token.text.removesuffix("(") or " ")
        is_bare, is_argument = not mark and before.kind != "prefix", before.kind in ("function", ",")
        lacks_mark = is_bare and inner.variables.get(name.lower(), False)
        if token.kind == ",":
            inner.next_argument()
        elif token.kind in (")", "}") and len(brackets) > 1:
            brackets.pop()
        elif token.kind in ("(", "{"):
            brackets.append(_Bracket(inner.variables))
        elif token.kind == "function":
            function = name.upper() if is_bare or mark.startswith("_xlfn.") else ""
            if is_bare and function in FILE_PREFIXES:
                yield token, FILE_PREFIXES[function] + token.text
            elif lacks_mark and function not in BUILT_IN:
                yield token, f"_xlpm.{token.text}"
            stacks = function in ("HSTACK", "VSTACK") and inner.wants_function(False)
            brackets.append(_Bracket(inner.variables, function, is_bare, stacks))
        elif is_argument and after.kind == "," and declares(inner.function, inner.position):
            if token.kind == "name":
                inner.declared = {name.lower(): is_bare}
                if is_bare:
                    yield token, f"_xlpm.{name}"
            elif re.fullmatch(_OPTIONAL, name):
                inner.declared = {name[1:-1].lower(): True}
                yield token, f"_xlop.{name[1:-1]}"
        elif token.kind == "name" and lacks_mark:
            yield token, f"_xlpm.{name}"
        elif token.kind == "name" and is_bare and is_argument and name.upper() in _AS_VALUES:
            is_last = after.kind == ")"
            if (is_last or after.kind == ",") and inner.wants_function(is_last):
                yield token, f"_xleta.{name}"


def with_prefixes(text: str) -> str:
    """A stored formula with the prefixes that it lacks, and no other change."""
    try:
        tokens = tokenize(text)
    except FormulaError:
        return text
    pieces, done = [], 0
    for token, spelled in _respelled(tokens):
        pieces += [text[done : token.start], spelled]
        done = token.start + len(token.text)
    return "".join(pieces) + text[done:]
