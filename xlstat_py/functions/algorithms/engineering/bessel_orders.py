"""Bessel functions of orders 0 and 1, by the approximations whose digits Excel's results show.

They are good to about eight digits. J and Y are Hart's rational forms; I and K are the polynomials of
Abramowitz and Stegun, 9.8.1 to 9.8.8. Each table has the coefficients for order 0, then order 1, lowest power first.
"""

from __future__ import annotations

import math

_TWO_OVER_PI = 0.636619772
_PHASES = (0.785398164, 2.356194491)
# fmt: off
_J_ABOVE = (
    (57568490574.0, -13362590354.0, 651619640.7, -11214424.18, 77392.33017, -184.9052456),
    (72362614232.0, -7895059235.0, 242396853.1, -2972611.439, 15704.48260, -30.16036606),
)
_J_BELOW = (
    (57568490411.0, 1029532985.0, 9494680.718, 59272.64853, 267.8532712, 1.0),
    (144725228442.0, 2300535178.0, 18583304.74, 99447.43394, 376.9991397, 1.0),
)
_Y_ABOVE = (
    (-2957821389.0, 7062834065.0, -512359803.6, 10879881.29, -86327.92757, 228.4622733),
    (-0.4900604943e13, 0.1275274390e13, -0.5153438139e11, 0.7349264551e9, -0.4237922726e7, 0.8511937935e4),
)
_Y_BELOW = (
    (40076544269.0, 745249964.8, 7189466.438, 47447.26470, 226.1030244, 1.0),
    (0.2499580570e14, 0.4244419664e12, 0.3733650367e10, 0.2245904002e8, 0.1020426050e6, 0.3549632885e3, 1.0),
)
_Y_IN_PHASE = (
    (1.0, -0.1098628627e-2, 0.2734510407e-4, -0.2073370639e-5, 0.2093887211e-6),
    (1.0, 0.183105e-2, -0.3516396496e-4, 0.2457520174e-5, -0.240337019e-6),
)
# Excel's results for J fit these tables with two slips: swapped digits in order 0, and a repeated term in order 1.
_J_IN_PHASE = ((1.0, -0.1098628267e-2, *_Y_IN_PHASE[0][2:]), _Y_IN_PHASE[1][:3] + _Y_IN_PHASE[1][2:])
_OUT_OF_PHASE = (
    (-0.1562499995e-1, 0.1430488765e-3, -0.6911147651e-5, 0.7621095161e-6, -0.934935152e-7),
    (0.04687499995, -0.2002690873e-3, 0.8449199096e-5, -0.88228987e-6, 0.105787412e-6),
)
_I_NEAR = (
    (1.0, 3.5156229, 3.0899424, 1.2067492, 0.2659732, 0.0360768, 0.0045813),
    (0.5, 0.87890594, 0.51498869, 0.15084934, 0.02658733, 0.00301532, 0.00032411),
)
_I_FAR = (
    (0.39894228, 0.01328592, 0.00225319, -0.00157565, 0.00916281, -0.02057706, 0.02635537, -0.01647633, 0.00392377),
    (0.39894228, -0.03988024, -0.00362018, 0.00163801, -0.01031555, 0.02282967, -0.02895312, 0.01787654, -0.00420059),
)
_K_NEAR = (
    (-0.57721566, 0.42278420, 0.23069756, 0.03488590, 0.00262698, 0.00010750, 0.0000074),
    (1.0, 0.15443144, -0.67278579, -0.18156897, -0.01919402, -0.00110404, -0.00004686),
)
_K_FAR = (
    (1.25331414, -0.07832358, 0.02189568, -0.01062446, 0.00587872, -0.00251540, 0.00053208),
    (1.25331414, 0.23498619, -0.03655620, 0.01504268, -0.00780353, 0.00325614, -0.00068245),
)
# fmt: on


def _polynomial(coefficients: tuple[float, ...], x: float) -> float:
    total = 0.0
    for coefficient in reversed(coefficients):
        total = total * x + coefficient
    return total


def _wave(x: float, order: int, in_phase: tuple[float, ...]) -> complex:
    """J as the real part and Y as the imaginary part, for x of 8 or more."""
    z, angle = 8 / x, x - _PHASES[order]
    amplitude = complex(_polynomial(in_phase, z * z), z * _polynomial(_OUT_OF_PHASE[order], z * z))
    return math.sqrt(_TWO_OVER_PI / x) * amplitude * complex(math.cos(angle), math.sin(angle))


def low_j(x: float, order: int) -> float:
    if x >= 8:
        return _wave(x, order, _J_IN_PHASE[order]).real
    return x**order * _polynomial(_J_ABOVE[order], x * x) / _polynomial(_J_BELOW[order], x * x)


def low_y(x: float, order: int) -> float:
    if x >= 8:
        return _wave(x, order, _Y_IN_PHASE[order]).imag
    regular = x**order * _polynomial(_Y_ABOVE[order], x * x) / _polynomial(_Y_BELOW[order], x * x)
    return regular + _TWO_OVER_PI * (low_j(x, order) * math.log(x) - order / x)


def low_i(x: float, order: int) -> float:
    if x < 3.75:
        return x**order * _polynomial(_I_NEAR[order], (x / 3.75) ** 2)
    return math.exp(x) / math.sqrt(x) * _polynomial(_I_FAR[order], 3.75 / x)


def low_k(x: float, order: int) -> float:
    if x > 2:
        return math.exp(-x) / math.sqrt(x) * _polynomial(_K_FAR[order], 2 / x)
    return (2 * order - 1) * math.log(x / 2) * low_i(x, order) + _polynomial(_K_NEAR[order], x * x / 4) / x**order
