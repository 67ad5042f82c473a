"""Excel's error values, and the exceptions that every layer shares."""

from __future__ import annotations

from enum import Enum


class ExcelError(Enum):
    """An error value in a cell, such as `#DIV/0!`. It is a result, not an exception."""

    # In the order of ERROR.TYPE, which is also the order of Excel's own codes.
    NULL = "#NULL!"
    DIV0 = "#DIV/0!"
    VALUE = "#VALUE!"
    REF = "#REF!"
    NAME = "#NAME?"
    NUM = "#NUM!"
    NA = "#N/A"
    GETTING_DATA = "#GETTING_DATA"
    SPILL = "#SPILL!"
    CONNECT = "#CONNECT!"
    BLOCKED = "#BLOCKED!"
    UNKNOWN = "#UNKNOWN!"
    FIELD = "#FIELD!"
    CALC = "#CALC!"
    BUSY = "#BUSY!"

    def __str__(self) -> str:
        return self.value

    __repr__ = __str__
    __hash__ = object.__hash__  # Enum's own is written in Python.


ERRORS = list(ExcelError)
ERRORS_BY_TEXT = {error.value: error for error in ERRORS}
NULL, DIV0, VALUE, REF, NAME, NUM, NA = ERRORS[:7]
SPILL, CALC = ExcelError.SPILL, ExcelError.CALC


class Fail(Exception):
    """Ends a function with an Excel error as its result: `raise Fail(NUM)`."""

    def __init__(self, error: ExcelError) -> None:
        self.error = error


class Uncalculable(Exception):
    """A formula needs something that we lack, such as a macro, so no result of ours would be Excel's."""

    def __init__(self, reason: str, error: ExcelError = NAME) -> None:
        super().__init__(reason)
        self.reason, self.error = reason, error


class InputError(ValueError):
    """A file, reference, formula or value that cannot be used. The message names it and the cause."""


class NoSolution(ValueError):
    """Goal seek found no input that reaches the target."""
