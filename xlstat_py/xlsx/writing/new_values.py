"""New values for cells that the file has."""

from __future__ import annotations

import numpy as np

from ...values.cells import Cells, Ints, is_number
from ...values.text_pool import TextPool
from ..reading.scanner import Layout
from ..spans import Edits
from . import cell_xml


def revalued(layout: Layout, at: Ints, cells: Cells, pool: TextPool) -> list[Edits]:
    """Give new values to cells whose tags end with their type."""
    types, numbers = cell_xml.types_of(cells), is_number(cells)
    plain, other = at[numbers], at[~numbers]
    edits = [Edits(layout.value_starts[plain], layout.ends[plain] - 4, *cell_xml.number_elements(cells[numbers]))]
    if np.count_nonzero(retyped := types != layout.types[at]):
        attributes = list(map(cell_xml.TYPE_ATTRIBUTES.__getitem__, types[retyped].tolist()))
        edits.append(Edits.of(layout.type_starts[at[retyped]], layout.type_ends[at[retyped]], attributes))
    if len(other):
        elements = cell_xml.value_elements(cells[~numbers], pool).tolist()
        edits.append(Edits.of(layout.value_starts[other], layout.ends[other], elements))
    return edits
