"""Eigenvalues and eigenvectors of a symmetric matrix, by worksheet formulas.

Raising a matrix to a high power leaves only the direction of its largest eigenvalue. Each component does that to
what the earlier ones have left, which the projection P keeps.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ..values.cells import Cells
from .draft import Draft
from .layout import theme
from .layout.formulas import unit_matrix
from .layout.pages import Page
from .layout.refs import Ref

ALL_LIVE, MOST_LIVE = 20, 50
"""Up to so many variables all components are formulas, and up to so many the leading ones are."""
_STEPS = 12
"""Each is three squarings. Eigenvalues too close for that to tell apart come out within 5E-12 of the largest."""


class Eigenpair(NamedTuple):
    value: Ref
    vector: Ref


def live_components(variables: int) -> int:
    """As many as take no more cells than all the components of 20 variables do."""
    return 0 if variables > MOST_LIVE else min(variables, ALL_LIVE**3 // variables**2)


def decomposed(matrix: Cells, components: int) -> tuple[Cells, Cells]:
    """NumPy's eigenvalues and eigenvectors, ordered and signed as the formulas' are."""
    values, vectors = np.linalg.eigh(matrix)
    values, vectors = values[::-1][:components], vectors[:, ::-1][:, :components]
    return values.clip(0), vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(components)])


def _eighth_power(b: Ref) -> str:
    power = str(b)
    for _ in range(3):
        power = f"MMULT({power},{power})"
    return f"{power}/SUMSQ({b})^4"


class _Band:
    """Blocks side by side, each under its title."""

    def __init__(self, page: Page, names: list[str]) -> None:
        self.page = page
        page.row += 1
        self._free = page.labelled(names, 1)

    def add(self, title: str, formula: str, width: int, height: int | None = None) -> Ref:
        cells = self._free.part(0, 0, height or self._free.height, width)
        self._free = self._free.part(0, width + 1, self._free.height, 1)
        self.page.write(cells.cell(-1, 0), [title], theme.LABEL._replace(bold=True))
        return self.page.fill(cells, formula, theme.SCIENTIFIC, array=True)


def write_eigenpairs(draft: Draft, page: Page, names: list[str], omega: Ref, trace: Ref, count: int) -> list[Eigenpair]:
    m, say = len(names), draft.say
    page.section(say("Ω divided by its trace, and the identity"))
    band = _Band(page, names)
    a = band.add("A", f"{omega}/IF({trace}>0,{trace},1)", m)
    identity = band.add("I", unit_matrix(omega), m)
    ones = band.add("1", "1", 1)
    pairs, projection = [], str(identity)
    for component in range(count):
        page.section(say("Component {number}", number=component + 1))
        band = _Band(page, names)
        p = band.add("P", projection, m)
        pap = f"MMULT(MMULT({p},{a}),{p})"
        # The second term keeps alive the direction of an eigenvalue of 0.
        b = band.add("B", f"{pap}+{p}*(0.001*MAX(ABS({pap}))+1E-30)", m)
        # The last component has only one direction left.
        for step in range(_STEPS if component < m - 1 else 0):
            # After a step, a sum of squares this near 1 leaves under 1E-27 of the other directions.
            power = f"IF(SUMSQ({b})>0.999999,{b},{_eighth_power(b)})" if step else _eighth_power(b)
            b = band.add(f"B^(8^{step + 1})", power, m)
        # Rounded, so that a tie goes to the first variable in every program.
        diagonal = band.add(say("Diagonal"), f"ROUND(MMULT({b}*{identity},{ones})/MAX({b}),9)", 1)
        column = f"INDEX({b},0,MATCH(MAX({diagonal}),{diagonal},0))"
        direction = band.add(say("Direction"), f"MMULT({p},MMULT({p},{column}))", 1)
        v = band.add(say("Eigenvector"), f"{direction}/SQRT(SUMSQ({direction}))", 1)
        # What is left when the terms cancel to rounding error is an eigenvalue of 0.
        quotient, noise = (
            f"SUMPRODUCT({v},MMULT({omega},{v}))",
            f"1E-14*SUMPRODUCT(ABS({v}),MMULT(ABS({omega}),ABS({v})))",
        )
        value = band.add(say("Eigenvalue"), f"IF({quotient}>{noise}+1E-28*{trace},{quotient},0)", 1, 1)
        pairs.append(Eigenpair(value, v))
        projection = f"{p}-MMULT({v},TRANSPOSE({v}))"
    return pairs
