"""Circular and hyperbolic functions. Angles are in radians."""

from __future__ import annotations

import math

import numpy as np

from ....values.cells import fail_where
from ....values.errors import DIV0, NUM
from ...declaring.parameters import Numbers
from ...declaring.registry import function

_ANGLE_LIMIT = 2.0**27
_QUARTER_TURN_EXCESS = 2.5082788063341660e-20
"""Excel takes whole quarter turns off an angle with a pi of 64 bits, so each is too long by this much."""


def _drift(angle: Numbers) -> Numbers:
    """It shows only next to a zero or a pole: SIN(PI()) is 1.22515E-16, not 1.22465E-16."""
    return np.rint(angle * (2 / math.pi)) * _QUARTER_TURN_EXCESS


def _sine(angle: Numbers) -> Numbers:
    return np.sin(angle) - _drift(angle) * np.cos(angle)


def _cosine(angle: Numbers) -> Numbers:
    return np.cos(angle) + _drift(angle) * np.sin(angle)


def _tangent(angle: Numbers) -> Numbers:
    tangent, drift = np.tan(angle), _drift(angle)
    return (tangent - drift) / (1 + tangent * drift)


def _periodic(angle: Numbers, result: Numbers) -> Numbers:
    """Excel refuses an angle that is too large for it to reduce."""
    return fail_where(abs(angle) >= _ANGLE_LIMIT, NUM, result)


def _with_pole(number: Numbers, result: Numbers) -> Numbers:
    return fail_where(number == 0, DIV0, result)


@function("SIN")
def sin(number: Numbers) -> Numbers:
    """The sine."""
    return _periodic(number, _sine(number))


@function("COS")
def cos(number: Numbers) -> Numbers:
    """The cosine."""
    return _periodic(number, _cosine(number))


@function("TAN")
def tan(number: Numbers) -> Numbers:
    """The tangent."""
    return _periodic(number, _tangent(number))


@function("CSC")
def csc(number: Numbers) -> Numbers:
    """The cosecant."""
    return _with_pole(number, _periodic(number, 1 / _sine(number)))


@function("SEC")
def sec(number: Numbers) -> Numbers:
    """The secant."""
    return _periodic(number, 1 / _cosine(number))


@function("COT")
def cot(number: Numbers) -> Numbers:
    """The cotangent."""
    return _with_pole(number, _periodic(number, 1 / _tangent(number)))


@function("ASIN")
def asin(number: Numbers) -> Numbers:
    """The angle from -pi/2 to pi/2 that has this sine."""
    return np.arcsin(number)


@function("ACOS")
def acos(number: Numbers) -> Numbers:
    """The angle from 0 to pi that has this cosine."""
    return np.arccos(number)


@function("ATAN")
def atan(number: Numbers) -> Numbers:
    """The angle from -pi/2 to pi/2 that has this tangent."""
    return np.arctan(number)


@function("ACOT")
def acot(number: Numbers) -> Numbers:
    """The angle from 0 to pi that has this cotangent."""
    return np.arctan2(1.0, number)


@function("ATAN2")
def atan2(x_num: Numbers, y_num: Numbers) -> Numbers:
    """The angle from the x axis to a point, from -pi to pi."""
    return fail_where((x_num == 0) & (y_num == 0), DIV0, np.arctan2(y_num, x_num))


@function("SINH")
def sinh(number: Numbers) -> Numbers:
    """The hyperbolic sine."""
    return np.sinh(number)


@function("COSH")
def cosh(number: Numbers) -> Numbers:
    """The hyperbolic cosine."""
    return np.cosh(number)


@function("TANH")
def tanh(number: Numbers) -> Numbers:
    """The hyperbolic tangent."""
    return np.tanh(number)


@function("CSCH")
def csch(number: Numbers) -> Numbers:
    """The hyperbolic cosecant."""
    return _with_pole(number, 1 / np.sinh(number))


@function("SECH")
def sech(number: Numbers) -> Numbers:
    """The hyperbolic secant."""
    return 1 / np.cosh(number)


@function("COTH")
def coth(number: Numbers) -> Numbers:
    """The hyperbolic cotangent."""
    return _with_pole(number, 1 / np.tanh(number))


@function("ASINH")
def asinh(number: Numbers) -> Numbers:
    """The inverse hyperbolic sine."""
    return np.arcsinh(number)


@function("ACOSH")
def acosh(number: Numbers) -> Numbers:
    """The inverse hyperbolic cosine."""
    return np.arccosh(number)


@function("ATANH")
def atanh(number: Numbers) -> Numbers:
    """The inverse hyperbolic tangent."""
    return np.arctanh(number)


@function("ACOTH")
def acoth(number: Numbers) -> Numbers:
    """The inverse hyperbolic cotangent."""
    return np.arctanh(1 / number)


@function("DEGREES")
def degrees(angle: Numbers) -> Numbers:
    """Radians as degrees."""
    return angle * (180 / math.pi)


@function("RADIANS")
def radians(angle: Numbers) -> Numbers:
    """Degrees as radians."""
    return angle * (math.pi / 180)
