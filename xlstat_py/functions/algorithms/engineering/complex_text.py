"""Complex numbers as Excel keeps them: as text such as "3+4i"."""

from __future__ import annotations

import cmath
import re
from typing import NamedTuple

from ....values.cells import SMALLEST, Scalar
from ....values.coercion import to_strict_number
from ....values.environment import region_of_marks
from ....values.errors import NUM, Fail
from ....values.number_text import positional, scientific, significant_digits, with_decimal_mark

_WIDEST = 21
"""One character more than other numbers may take before they get an exponent."""
_SIZE = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_COMPLEX = rf"(?P<real>[-+]?{_SIZE}(?=[-+]|\Z))?(?:(?P<sign>[-+]?)(?P<size>{_SIZE})?(?P<suffix>[ij]))?"


class Written(NamedTuple):
    number: complex
    suffix: str
    """Empty for a real number, which goes with either i or j."""


def read_complex(value: Scalar) -> Written:
    if not isinstance(value, str):
        return Written(complex(to_strict_number(value)), "")
    if re.search("[.,]", value) and region_of_marks().decimal == ",":
        value = value.translate(str.maketrans(".,", ",."))
    found = re.fullmatch(_COMPLEX, value)
    if not found:
        raise Fail(NUM)
    imaginary = float(found["sign"] + (found["size"] or "1")) if found["suffix"] else 0.0
    # Adding 0 removes a negative zero, which would put an angle on the wrong side.
    number = complex(float(found["real"] or 0) + 0.0, imaginary + 0.0)
    if not cmath.isfinite(number):
        raise Fail(NUM)
    return Written(number, found["suffix"] or "")


def _size_text(part: float) -> str:
    digits = significant_digits(part)
    return with_decimal_mark(text if len(text := positional(*digits)) <= _WIDEST else scientific(*digits))


def write_complex(number: complex, suffix: str) -> str:
    if not cmath.isfinite(number):
        raise Fail(NUM)
    real = "-" * (number.real < 0) + _size_text(number.real) if abs(number.real) >= SMALLEST else ""
    if abs(number.imag) < SMALLEST:
        return real or "0"
    sign, size = "-" if number.imag < 0 else "+" if real else "", _size_text(number.imag)
    return f"{real}{sign}{'' if size == '1' else size}{suffix or 'i'}"
