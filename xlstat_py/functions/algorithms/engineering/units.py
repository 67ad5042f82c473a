"""The units that CONVERT knows, with the sizes that Excel gives them."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

_INCH, _FOOT, _YARD, _MILE, _NAUTICAL_MILE = 0.0254, 0.3048, 0.9144, 1609.344, 1852.0
_LIGHT_YEAR, _POINT, _SURVEY_FOOT = 9460730472580800.0, _INCH / 72, 1200 / 3937
_POUND, _GRAVITY = 453.59237, 9.80665
_POUND_FORCE = _POUND / 1000 * _GRAVITY
_HORSEPOWER = 550 * _FOOT * _POUND_FORCE
_GALLON, _UK_GALLON = 0.003785411784, 0.00454609

# Each entry is the names of one unit and its size. A star marks the names that take a prefix.
# fmt: off
_SIZES: dict[str, dict[str, float]] = {
    "mass": {
        "g*": 1, "sg": 1000 * _POUND_FORCE / _FOOT, "lbm": _POUND, "u*": 1.660538782e-24, "ozm": _POUND / 16,
        "grain": _POUND / 7000, "cwt shweight": 100 * _POUND, "uk_cwt lcwt hweight": 112 * _POUND,
        "stone": 14 * _POUND, "ton": 2000 * _POUND, "uk_ton LTON brton": 2240 * _POUND,
    },
    "length": {
        "m*": 1, "mi": _MILE, "Nmi": _NAUTICAL_MILE, "in": _INCH, "ft": _FOOT, "yd": _YARD, "ang*": 1e-10,
        "ell": 1.143, "ly*": _LIGHT_YEAR, "parsec* pc*": 3.0856775812815532e16, "Picapt Pica": _POINT,
        "pica": _INCH / 6, "survey_mi": 5280 * _SURVEY_FOOT,
    },
    "time": {"yr": 31_557_600, "day d": 86_400, "hr": 3600, "mn min": 60, "sec* s*": 1},
    "pressure": {
        "Pa* p*": 1, "atm* at*": 101_325, "mmHg*": 133.322, "psi": _POUND_FORCE / _INCH**2, "Torr": 101_325 / 760,
    },
    "force": {"N*": 1, "dyn* dy*": 1e-5, "lbf": _POUND_FORCE, "pond*": _GRAVITY / 1000},
    "energy": {
        "J*": 1, "e*": 1e-7, "c*": 4.184, "cal*": 4.1868, "eV* ev*": 1.602176487e-19, "HPh hh": 3600 * _HORSEPOWER,
        "Wh* wh*": 3600, "flb": _FOOT * _POUND_FORCE, "BTU btu": 1055.05585262,
    },
    "power": {"HP h": _HORSEPOWER, "PS": 735.49875, "W* w*": 1},
    "magnetism": {"T*": 1, "ga*": 1e-4},
    "temperature": {"K* kel* C cel": 1, "F fah Rank": 5 / 9, "Reau": 1.25},
    "volume": {
        "tsp": _GALLON / 768, "tspm": 5e-6, "tbs": _GALLON / 256, "oz": _GALLON / 128, "cup": _GALLON / 16,
        "pt us_pt": _GALLON / 8, "uk_pt*": _UK_GALLON / 8, "qt": _GALLON / 4, "uk_qt": _UK_GALLON / 4,
        "gal": _GALLON, "uk_gal": _UK_GALLON, "l* L* lt*": 0.001, "barrel": 42 * _GALLON,
        "bushel": 0.03523907016688, "GRT regton": 100 * _FOOT**3, "MTON": 40 * _FOOT**3,
    },
    "area": {
        "uk_acre": 43_560 * _FOOT**2, "us_acre": 43_560 * _SURVEY_FOOT**2, "ar*": 100, "ha": 10_000, "Morgen": 2500,
    },
    "information": {"bit*": 1, "byte*": 8},
    "speed": {
        "admkn": 6080 * _FOOT / 3600, "kn": _NAUTICAL_MILE / 3600, "m/h* m/hr*": 1 / 3600, "m/s* m/sec*": 1,
        "mph*": _MILE / 3600,
    },
}
_PREFIX_EXPONENTS = {
    "Y": 24, "Z": 21, "E": 18, "P": 15, "T": 12, "G": 9, "M": 6, "k": 3, "h": 2, "da": 1, "e": 1,
    "d": -1, "c": -2, "m": -3, "u": -6, "n": -9, "p": -12, "f": -15, "a": -18, "z": -21, "y": -24,
}
# fmt: on
_BINARY_PREFIXES = ("ki", "Mi", "Gi", "Ti", "Pi", "Ei", "Zi", "Yi")
_SQUARED_AND_CUBED = ("m*", "ang*", "mi", "Nmi", "in", "ft", "yd", "ly", "Picapt", "Pica")
_FREEZING_POINTS = {"K": 273.15, "kel": 273.15, "F": 32.0, "fah": 32.0, "Rank": 491.67}


class Unit(NamedTuple):
    size: float
    origin: float = 0.0
    """For a temperature, what the scale reads where water freezes."""


@cache
def units() -> dict[str, dict[str, Unit]]:
    """What each name, prefixed or not, means for each quantity. "pc" is both a parsec and a picocalorie."""
    listed = [
        (name, quantity, size, 1)
        for quantity, sizes in _SIZES.items()
        for names, size in sizes.items()
        for name in names.split()
    ]
    lengths = {name.rstrip("*"): size for name, quantity, size, _ in listed if quantity == "length"}
    for name in _SQUARED_AND_CUBED:
        stem, star, _ = name.partition("*")
        for quantity, power in ("area", 2), ("volume", 3):
            listed += [(f"{stem}{mark}{power}{star}", quantity, lengths[stem] ** power, power) for mark in ("", "^")]
    found: dict[str, dict[str, Unit]] = {}
    for name, quantity, size, power in listed:
        stem = name.rstrip("*")
        origin = _FREEZING_POINTS.get(stem, 0.0)
        found.setdefault(stem, {})[quantity] = Unit(size, origin)
        for prefix, scale in _prefixes(quantity, power).items() if name != stem else ():
            found.setdefault(prefix + stem, {}).setdefault(quantity, Unit(size * scale, origin / scale))
    return found


def _prefixes(quantity: str, power: int) -> dict[str, float]:
    scales = {prefix: 10.0 ** (exponent * power) for prefix, exponent in _PREFIX_EXPONENTS.items()}
    if quantity == "information":
        scales |= {prefix: 1024.0**step for step, prefix in enumerate(_BINARY_PREFIXES, 1)}
    return scales
