"""Pieces of formulas that several analyses need."""

from __future__ import annotations

from .refs import Ref

UNDEFINED = "–"
DASH = f'"{UNDEFINED}"'
LARGEST_INFLATION = 1e12
"""A diagonal entry of an inverse correlation matrix beyond this is taken for a singular matrix."""


def defined(formula: str, when: object = None) -> str:
    """The formula's value, or a dash where it has none."""
    guarded = f"IFERROR({formula},{DASH})"
    return guarded if when is None else f"IF({when},{guarded},{DASH})"


def zero_filled(cells: Ref) -> str:
    """For array formulas: the range with 0 in place of text."""
    return f"IF(ISNUMBER({cells}),{cells},0)"


def over_numbers(cells: Ref | str, formula: str) -> str:
    """For array formulas: the formula where the range has numbers, and elsewhere text, which aggregates skip."""
    return f'IF(ISNUMBER({cells}),{formula},"")'


def position_in(row: Ref) -> str:
    """For array formulas: 1, 2, 3 along a row."""
    return f"(COLUMN({row})-COLUMN({row[0]})+1)"


def number_across(cells: Ref) -> str:
    """For a formula that is copied across: 1, 2, 3."""
    return f"COLUMNS({cells.cell(0, 0)}:{cells.cell(0, 0).across.rpartition('!')[2]})"


def number_down(cells: Ref) -> str:
    """For a formula that is copied down: 1, 2, 3."""
    return f"ROWS({cells.cell(0, 0)}:{cells.cell(0, 0).down.rpartition('!')[2]})"


def diagonal_of(square: Ref) -> str:
    """To be copied across."""
    return f"INDEX({square.across},{number_across(square)})"


def cross_products(matrix: object) -> str:
    return f"MMULT(TRANSPOSE({matrix}),{matrix})"


def unit_matrix(square: Ref) -> str:
    """For array formulas: the identity matrix of the same size as the range."""
    return f"1*(ROW({square})-MIN(ROW({square}))=COLUMN({square})-MIN(COLUMN({square})))"


def is_invertible(diagonal: Ref) -> str:
    """From the diagonal of the inverse of a correlation matrix, whose entries are at least 1 if it exists."""
    return f"AND(COUNT({diagonal})={diagonal.width},MIN({diagonal})>0.5,MAX({diagonal})<{LARGEST_INFLATION:.0E})"
