"""Which outputs have moved, and which edits reach each."""

from __future__ import annotations

import numpy as np

from ...model.blocks import Mode
from ...syntax.addresses import MAX_COLS
from ...values.cells import Ints, Mask, bits, is_blank
from ...values.comparison import agree
from ...values.distinct import groups
from ..changes import Effect
from ..reach import AT_ONCE, Reach
from .cells import Cellwise, Traced

_RELATIVE, _ABSOLUTE = 1e-11, 1e-12
"""Cells that have only moved may be added up in another order."""
_MOST_EFFECTS, _MOST_FOLLOWED = 1000, 4 * AT_ONCE


def share_draws(both: Cellwise) -> bool:
    """Give each random cell of the new workbook the numbers that it drew in the old. Says whether any are new to it."""
    old, new, changed = both.old.book, both.new.book, False
    pairs = {pair.new: pair for pair in both.pairs.values()}
    for number in list(new.draws.origins):
        block = new.blocks.get(number)
        if block is None or block.sheet not in pairs:
            continue
        atlas, (rows, cols) = (
            both.new.atlas,
            block.cells() if block.mode is Mode.PLAIN else np.array([block.rect[:2]]).T,
        )
        origins = np.maximum(both.origins[atlas.addresses(block.sheet.position, rows, cols)], 0)
        owners, (_, old_rows, old_cols) = both.old.atlas.owners[origins], both.old.atlas.places(origins)
        shifts = (old_rows - rows) * MAX_COLS + old_cols - cols
        # Where lines were deleted amid the block, each part needs a start of its own.
        for at, part in enumerate(groups(np.where(owners != 0, shifts, MAX_COLS**3))):
            first = part.item(0)
            if (before := old.blocks.get(owners.item(first))) and before.number in old.draws.origins:
                own = block if not at else new.new_block(block.sheet, block.rect, block.shape, block.params, block.mode)
                if at:
                    block.sheet.store.put_owners(block.sheet.store.addresses(rows[part], cols[part]), own.number)
                corners = (block.rect.top - before.rect.top) * MAX_COLS + block.rect.left - before.rect.left
                start = old.draws.origins[before.number] + corners + shifts.item(first)
                changed |= new.draws.origins.get(own.number) != start
                new.draws.origins[own.number] = start
    return changed


def moved_cells(both: Cellwise) -> Mask:
    """The new cells that hold or held a formula, and have another value."""
    origins, atlas = np.maximum(both.origins, 0), both.new.atlas
    before = both.old_values[origins]
    moved = (bits(before) != bits(atlas.values)) & ((atlas.owners != 0) | (both.old.atlas.owners[origins] != 0))
    cells = moved.nonzero()[0]
    moved[cells] = ~agree(before[cells], atlas.values[cells], _RELATIVE, _ABSOLUTE)
    return moved


def _reaching(both: Cellwise, edits: list[Traced], moved: Mask, outputs: list[Ints]) -> list[list[str]]:
    found: list[list[str]] = [[] for _ in outputs]
    cells, starts = np.concatenate(outputs), np.cumsum([0, *map(len, outputs[:-1])])
    followed = [each for each in edits if each.source][:_MOST_FOLLOWED]
    for in_old in (False, True):
        side = [each for each in followed if each.in_old == in_old]
        if not side:
            continue
        within = moved
        if in_old:
            within = np.ones(both.old.atlas.size, np.bool_)
            within[np.maximum(both.origins[~moved], 0)] = False
        reach = Reach((both.old if in_old else both.new).reads, within)
        for start in range(0, len(side), AT_ONCE):
            share = side[start : start + AT_ONCE]
            marks = reach.marks([each.source for each in share if each.source])
            joined = np.bitwise_or.reduceat(marks[both.origins[cells] if in_old else cells], starts)
            for names, mark in zip(found, joined.tolist(), strict=True):
                names += [each.edit.cell for bit, each in enumerate(share) if mark >> bit & 1]
    return found


def effects(both: Cellwise, edits: list[Traced], moved: Mask) -> list[Effect]:
    """Named outputs come first, then those of fewest cells. Where no output moves, the last cells that do stand in."""
    new, atlas = both.new, both.new.atlas
    had_value = moved & (both.origins > 0) & (atlas.owners != 0)
    if not had_value.any():
        return []
    cells = (had_value & new.is_output).nonzero()[0]
    cells = cells[~is_blank(both.old_values[both.origins[cells]])]
    if not len(cells):
        cells = had_value.nonzero()[0]
        cells = cells[atlas.owners[cells] == atlas.owners[cells].max()]
    is_named = np.isin(cells, list(new.named_cells))
    outputs = [cells[part] for part in groups(np.where(is_named, -1 - atlas.size + cells, atlas.owners[cells]))]
    named = int(is_named.sum())
    outputs[named:] = sorted(outputs[named:], key=len)
    both.left_out += max(0, len(outputs) - _MOST_EFFECTS)
    outputs, found = outputs[:_MOST_EFFECTS], []
    for own, reaching in zip(outputs, _reaching(both, edits, moved, outputs), strict=True):
        before, after = both.old_values[both.origins[own]], atlas.values[own]
        most, area = np.abs(after - before).argmax(), atlas.around(own)
        values = map(atlas.pool.unbox, (before.item(most), after.item(most)))
        found.append(Effect(*new.landmark(area), next(values), next(values), len(own), reaching))
    return found
