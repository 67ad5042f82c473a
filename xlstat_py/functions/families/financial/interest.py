"""Conversions between ways of quoting rates and prices."""

from __future__ import annotations

import numpy as np

from ....values.cells import fail_where
from ....values.errors import DIV0, NUM
from ....values.integers import choose
from ...algorithms.finance.compounding import growth
from ...declaring.parameters import Numbers
from ...declaring.registry import function


@function("EFFECT", toolpak=True)
def effect(nominal_rate: Numbers, npery: Numbers) -> Numbers:
    """The effective yearly rate of a nominal rate that is compounded several times a year."""
    periods = np.trunc(npery)
    return fail_where((nominal_rate <= 0) | (periods < 1), NUM, growth(nominal_rate / periods, periods) - 1)


@function("NOMINAL", toolpak=True)
def nominal(effect_rate: Numbers, npery: Numbers) -> Numbers:
    """The nominal yearly rate that compounds to an effective rate."""
    periods = np.trunc(npery)
    return fail_where((effect_rate <= 0) | (periods < 1), NUM, (np.power(1 + effect_rate, 1 / periods) - 1) * periods)


@function("RRI")
def rri(nper: Numbers, pv: Numbers, fv: Numbers) -> Numbers:
    """The rate per period at which one value grows to another."""
    return fail_where(nper <= 0, NUM, choose(fv != pv, np.power(fv / pv, 1 / nper) - 1, 0.0))


@function("PDURATION")
def pduration(rate: Numbers, pv: Numbers, fv: Numbers) -> Numbers:
    """How many periods one value takes to grow to another."""
    return fail_where(rate <= 0, NUM, (np.log(fv) - np.log(pv)) / np.log(1 + rate))


def _rescale_fraction(price: Numbers, fraction: Numbers, to_decimal: bool) -> Numbers:
    whole, denominator = np.trunc(price), np.trunc(fraction)
    shift = np.power(10.0, np.ceil(np.log10(denominator)))
    part = (price - whole) * shift / denominator if to_decimal else (price - whole) * denominator / shift
    return fail_where(fraction < 0, NUM, fail_where(denominator == 0, DIV0, whole + part))


@function("DOLLARDE", toolpak=True)
def dollarde(fractional_dollar: Numbers, fraction: Numbers) -> Numbers:
    """A price whose decimals are the numerator of a fraction, as an ordinary number."""
    return _rescale_fraction(fractional_dollar, fraction, to_decimal=True)


@function("DOLLARFR", toolpak=True)
def dollarfr(decimal_dollar: Numbers, fraction: Numbers) -> Numbers:
    """A price with the numerator of a fraction in place of its decimals."""
    return _rescale_fraction(decimal_dollar, fraction, to_decimal=False)
