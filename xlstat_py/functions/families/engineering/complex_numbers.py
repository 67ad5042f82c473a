"""Complex numbers. Results are text of 15 digits, so they follow Excel's own order of operations."""

from __future__ import annotations

import cmath
import math
from collections.abc import Callable, Iterable

from ....values.errors import DIV0, NUM, VALUE, ExcelError, Fail
from ...algorithms.engineering.complex_text import Written, read_complex, write_complex
from ...declaring.parameters import AnyGrid, AnyValue
from ...declaring.registry import function


@function("COMPLEX", toolpak=True)
def complex_(real_num: float, i_num: float, suffix: str = "") -> str:
    """The complex number with a real and an imaginary part."""
    if suffix not in ("", "i", "j"):
        raise Fail(VALUE)
    return write_complex(complex(real_num, i_num), suffix)


@function("IMREAL", toolpak=True)
def imreal(inumber: AnyValue) -> float:
    """The real part of a complex number."""
    return read_complex(inumber).number.real


@function("IMAGINARY", toolpak=True)
def imaginary(inumber: AnyValue) -> float:
    """The imaginary part of a complex number."""
    return read_complex(inumber).number.imag


@function("IMABS", toolpak=True)
def imabs(inumber: AnyValue) -> float:
    """The modulus of a complex number."""
    return abs(read_complex(inumber).number)


@function("IMARGUMENT", toolpak=True)
def imargument(inumber: AnyValue) -> float:
    """The angle of a complex number, in radians."""
    number = read_complex(inumber).number
    if not number:
        raise Fail(DIV0)
    return math.atan2(number.imag, number.real)


def _combine(operation: Callable[..., complex], values: Iterable[AnyValue], if_mixed: ExcelError = NUM) -> str:
    """Apply an operation to complex numbers, which must agree on i or j."""
    terms: list[Written] = list(map(read_complex, values))
    suffixes = {term.suffix for term in terms} - {""}
    if len(suffixes) > 1:
        raise Fail(if_mixed)
    try:
        result = operation(*[term.number for term in terms])
    except (ZeroDivisionError, ValueError):
        raise Fail(NUM) from None
    return write_complex(result, "".join(suffixes))


def _entries(*grids: AnyGrid) -> list[AnyValue]:
    """A blank counts as 0 on its own, and not at all in a range."""
    return [
        value
        for grid in grids
        for value in ([grid.at(0, 0)] if grid.size == 1 else grid.values())
        if value is not None or grid.size == 1
    ]


@function("IMSUM")
def imsum(inumber1: AnyGrid, *inumbers: AnyGrid) -> str:
    """The sum of complex numbers."""
    return _combine(lambda *terms: sum(terms, 0j), _entries(inumber1, *inumbers), VALUE)


@function("IMPRODUCT")
def improduct(inumber1: AnyGrid, *inumbers: AnyGrid) -> str:
    """The product of complex numbers."""
    return _combine(lambda *terms: math.prod(terms or [0j]), _entries(inumber1, *inumbers), VALUE)


@function("IMSUB", toolpak=True)
def imsub(inumber1: AnyValue, inumber2: AnyValue) -> str:
    """The difference of two complex numbers."""
    return _combine(complex.__sub__, [inumber1, inumber2])


def _divide(top: complex, bottom: complex) -> complex:
    return top * bottom.conjugate() / (bottom.real * bottom.real + bottom.imag * bottom.imag)


@function("IMDIV", toolpak=True)
def imdiv(inumber1: AnyValue, inumber2: AnyValue) -> str:
    """The quotient of two complex numbers."""
    return _combine(_divide, [inumber1, inumber2])


def _power(base: complex, exponent: float) -> complex:
    """By way of the angle even for whole powers, so that i squared has a tiny imaginary part, as in Excel."""
    if not base and exponent <= 0:
        raise Fail(NUM)
    return cmath.rect(abs(base) ** exponent, math.atan2(base.imag, base.real) * exponent)


@function("IMPOWER", toolpak=True)
def impower(inumber: AnyValue, number: float) -> str:
    """A complex number raised to a real power."""
    return _combine(lambda z: _power(z, number), [inumber])


def _log(z: complex, base: float = math.e) -> complex:
    return complex(math.log(abs(z)), math.atan2(z.imag, z.real)) / math.log(base)


def _tan(z: complex) -> complex:
    x, y = 2 * z.real, 2 * z.imag
    return complex(math.sin(x), math.sinh(y)) / (math.cos(x) + math.cosh(y))


def _csc(z: complex) -> complex:
    return cmath.sin(z).conjugate() * (2 / (math.cosh(2 * z.imag) - math.cos(2 * z.real)))


def _sec(z: complex) -> complex:
    return 2 * cmath.cos(z).conjugate() / (math.cos(2 * z.real) + math.cosh(2 * z.imag))


@function("IMCONJUGATE", toolpak=True)
def imconjugate(inumber: AnyValue) -> str:
    """The conjugate of a complex number."""
    return _combine(complex.conjugate, [inumber])


@function("IMSQRT", toolpak=True)
def imsqrt(inumber: AnyValue) -> str:
    """The square root of a complex number."""
    return _combine(lambda z: _power(z, 0.5), [inumber])


@function("IMEXP", toolpak=True)
def imexp(inumber: AnyValue) -> str:
    """The exponential of a complex number."""
    return _combine(cmath.exp, [inumber])


@function("IMLN", toolpak=True)
def imln(inumber: AnyValue) -> str:
    """The natural logarithm of a complex number."""
    return _combine(_log, [inumber])


@function("IMLOG10", toolpak=True)
def imlog10(inumber: AnyValue) -> str:
    """The base-10 logarithm of a complex number."""
    return _combine(lambda z: _log(z, 10), [inumber])


@function("IMLOG2", toolpak=True)
def imlog2(inumber: AnyValue) -> str:
    """The base-2 logarithm of a complex number."""
    return _combine(lambda z: _log(z, 2), [inumber])


@function("IMSIN", toolpak=True)
def imsin(inumber: AnyValue) -> str:
    """The sine of a complex number."""
    return _combine(cmath.sin, [inumber])


@function("IMCOS", toolpak=True)
def imcos(inumber: AnyValue) -> str:
    """The cosine of a complex number."""
    return _combine(cmath.cos, [inumber])


@function("IMTAN", toolpak=True)
def imtan(inumber: AnyValue) -> str:
    """The tangent of a complex number."""
    return _combine(_tan, [inumber])


@function("IMCOT", toolpak=True)
def imcot(inumber: AnyValue) -> str:
    """The cotangent of a complex number."""
    return _combine(lambda z: _divide(1, _tan(z)), [inumber])


@function("IMSEC", toolpak=True)
def imsec(inumber: AnyValue) -> str:
    """The secant of a complex number."""
    return _combine(_sec, [inumber])


@function("IMCSC", toolpak=True)
def imcsc(inumber: AnyValue) -> str:
    """The cosecant of a complex number."""
    return _combine(_csc, [inumber])


@function("IMSINH", toolpak=True)
def imsinh(inumber: AnyValue) -> str:
    """The hyperbolic sine of a complex number."""
    return _combine(cmath.sinh, [inumber])


@function("IMCOSH", toolpak=True)
def imcosh(inumber: AnyValue) -> str:
    """The hyperbolic cosine of a complex number."""
    return _combine(cmath.cosh, [inumber])


@function("IMSECH", toolpak=True)
def imsech(inumber: AnyValue) -> str:
    """The hyperbolic secant of a complex number."""
    return _combine(lambda z: _divide(1, cmath.cosh(z)), [inumber])


@function("IMCSCH", toolpak=True)
def imcsch(inumber: AnyValue) -> str:
    """The hyperbolic cosecant of a complex number."""
    return _combine(lambda z: _divide(1, cmath.sinh(z)), [inumber])
