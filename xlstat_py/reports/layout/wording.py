"""Sentences that are formulas, so that their figures follow the data.

TEXT is not used, because its format codes depend on the reader's region.
"""

from __future__ import annotations

from collections.abc import Mapping
from string import Formatter
from typing import NamedTuple

from ...values.phrases import quoted
from .refs import Ref

_LONGEST_NAME = 48
_PIECE = 120
"""A string in a formula has at most 255 UTF-16 units."""


class Live(NamedTuple):
    formula: str
    sample: str
    """Text of about the length that it will have."""


def literal(text: str) -> str:
    return "&".join(quoted(text[at : at + _PIECE]) for at in range(0, len(text) or 1, _PIECE))


def filled_in(template: str, values: Mapping[str, object]) -> Live:
    pieces: list[Live | str] = []
    for text, field, spec, _ in Formatter().parse(template):
        value = "" if field is None else values[field]
        for piece in (text, value if isinstance(value, Live) else format(value, spec or "")):
            if isinstance(piece, str) and pieces and isinstance(pieces[-1], str):
                pieces[-1] += piece
            elif piece:
                pieces.append(piece)
    parts = [Live(literal(piece), piece) if isinstance(piece, str) else piece for piece in pieces]
    return Live("&".join(part.formula for part in parts), "".join(part.sample for part in parts))


def whole(number: object) -> Live:
    return Live(f"FIXED({number},0)", "000")


def fixed(number: object, decimals: int = 2) -> Live:
    return Live(f"FIXED({number},{decimals})", "00.000")


def percent(share: object) -> Live:
    return Live(f'FIXED(100*({share}),1)&"%"', "00.0%")


def rounded(number: object) -> Live:
    """To four significant digits."""
    return Live(f"ROUND({number},3-INT(LOG10(ABS({number})+({number}=0))))", "000.000")


def p_value(p: object) -> Live:
    return Live(f'IF({p}+0<0.001,"p < "&FIXED(0.001,3),"p = "&FIXED({p},3))', "p = 0.000")


def name_at(names: Ref, position: object, longest: str) -> Live:
    return Live(f"INDEX({names},{position})", longest)


def name_of(extreme: str, figures: Ref, names: Ref, longest: str) -> Live:
    """The name beside the MAX or the MIN of some figures."""
    return name_at(names, f"MATCH({extreme}({figures}),{figures},0)", longest)


def times(name: str) -> str:
    """A long header is cut short, since a formula has at most 8,192 characters."""
    return f" × {name[:_LONGEST_NAME]}" + "…" * (len(name) > _LONGEST_NAME)


def term(coefficient: object, name: str) -> str:
    """A term of an equation, with its sign."""
    size = rounded(f"ABS({coefficient})").formula
    return f'IF({coefficient}<0," − "," + ")&{size}&{literal(times(name))}'
