"""Binary, octal and hexadecimal numerals of up to ten digits, with negative numbers in two's complement."""

from __future__ import annotations

from typing import NamedTuple

from ....values.cells import Scalar
from ....values.coercion import to_strict_number
from ....values.errors import NUM, Fail
from ...declaring.registry import function

_DIGITS = "0123456789ABCDEF"
_WIDTH = 10


class Base(NamedTuple):
    radix: int
    format_code: str

    def read(self, numeral: str) -> int:
        if len(numeral) > _WIDTH or not numeral.isascii() or numeral.upper().strip(_DIGITS[: self.radix]):
            raise Fail(NUM)
        number, span = int(numeral or "0", self.radix), self.radix**_WIDTH
        return number - span if number >= span // 2 else number

    def write(self, number: Scalar | int, places: int | None) -> str:
        """`places` is checked before the number is, and a negative number ignores it."""
        if places is not None and not 1 <= places <= _WIDTH:
            raise Fail(NUM)
        whole, span = int(to_strict_number(number)), self.radix**_WIDTH
        numeral = format(whole % span, self.format_code)
        if not -span // 2 <= whole < span // 2 or (whole >= 0 and len(numeral) > (places or _WIDTH)):
            raise Fail(NUM)
        return numeral.zfill(places or 0)


BINARY, OCTAL, HEXADECIMAL = Base(2, "b"), Base(8, "o"), Base(16, "X")


@function("DEC2BIN", toolpak=True)
def dec2bin(number: Scalar, places: int | None = None) -> str:
    """A number in binary."""
    return BINARY.write(number, places)


@function("DEC2OCT", toolpak=True)
def dec2oct(number: Scalar, places: int | None = None) -> str:
    """A number in octal."""
    return OCTAL.write(number, places)


@function("DEC2HEX", toolpak=True)
def dec2hex(number: Scalar, places: int | None = None) -> str:
    """A number in hexadecimal."""
    return HEXADECIMAL.write(number, places)


@function("BIN2DEC", toolpak=True)
def bin2dec(number: str) -> int:
    """The value of a binary numeral."""
    return BINARY.read(number)


@function("BIN2OCT", toolpak=True)
def bin2oct(number: str, places: int | None = None) -> str:
    """A binary numeral in octal."""
    return OCTAL.write(BINARY.read(number), places)


@function("BIN2HEX", toolpak=True)
def bin2hex(number: str, places: int | None = None) -> str:
    """A binary numeral in hexadecimal."""
    return HEXADECIMAL.write(BINARY.read(number), places)


@function("OCT2DEC", toolpak=True)
def oct2dec(number: str) -> int:
    """The value of an octal numeral."""
    return OCTAL.read(number)


@function("OCT2BIN", toolpak=True)
def oct2bin(number: str, places: int | None = None) -> str:
    """An octal numeral in binary."""
    return BINARY.write(OCTAL.read(number), places)


@function("OCT2HEX", toolpak=True)
def oct2hex(number: str, places: int | None = None) -> str:
    """An octal numeral in hexadecimal."""
    return HEXADECIMAL.write(OCTAL.read(number), places)


@function("HEX2DEC", toolpak=True)
def hex2dec(number: str) -> int:
    """The value of a hexadecimal numeral."""
    return HEXADECIMAL.read(number)


@function("HEX2BIN", toolpak=True)
def hex2bin(number: str, places: int | None = None) -> str:
    """A hexadecimal numeral in binary."""
    return BINARY.write(HEXADECIMAL.read(number), places)


@function("HEX2OCT", toolpak=True)
def hex2oct(number: str, places: int | None = None) -> str:
    """A hexadecimal numeral in octal."""
    return OCTAL.write(HEXADECIMAL.read(number), places)
