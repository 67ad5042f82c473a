"""Each lane's rows: those that pass the gates, and enough of the others to stand for the rest."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ....values.cells import Ints, Mask
from ....values.distinct import expanded, groups
from ..conditions.spans import Spans


class Chosen(NamedTuple):
    """Lanes that have equally many rows."""

    lanes: Ints
    rows: Ints
    """An ascending line for each lane."""
    repeated: Ints
    """Where in its line each lane has the row that stands for those left out, or -1 if there are none."""


def only_ends(spans: Spans) -> Spans:
    """The first and the last row of each span."""
    rows = np.arange(spans.order.max(initial=0) + 1.0)
    ends = np.column_stack([spans.extreme(better, rows, 0.0) for better in (np.minimum, np.maximum)])
    starts = 2 * np.arange(len(ends))
    return Spans(ends.astype(np.intp).ravel(), starts, starts + 2 * (spans.lengths > 0))


def joined(parts: list[Spans]) -> Spans:
    """Each lane's rows of all the parts. A row that is in several comes as often."""
    shifts = np.cumsum([0] + [len(part.order) for part in parts[:-1]])
    starts, stops = (np.column_stack(ends) + shifts for ends in zip(*[part[1:] for part in parts], strict=True))
    order = np.concatenate([part.order for part in parts])[expanded(starts.ravel(), stops.ravel())]
    ends = (lengths := (stops - starts).sum(axis=1)).cumsum()
    return Spans(order, ends - lengths, ends)


def first_gaps_of_joined(spans: Spans, dirty: Mask, tops: Ints) -> Ints:
    """`first_gaps` for spans that follow each other and may share rows. Among one more row than a span has is a gap."""
    clean, lanes = np.append((~dirty).nonzero()[0], len(dirty)), np.arange(len(tops))
    firsts, starts, owners = clean.searchsorted(tops), spans.starts + lanes, lanes.repeat(spans.lengths)
    steps, is_free = clean.searchsorted(spans.order) - firsts[owners], np.ones(len(owners) + len(lanes), np.bool_)
    is_free[(starts[owners] + steps)[steps < spans.lengths[owners]]] = False
    free = is_free.nonzero()[0]
    return clean[firsts + free[free.searchsorted(starts)] - starts]


def first_gaps(spans: Spans, dirty: Mask, tops: Ints) -> Ints:
    """The first row from each lane's top on that is neither in its span nor dirty. It may lie past the last row."""
    size = len(dirty)
    places, clean = np.full(size + 1, -1), np.append((~dirty).nonzero()[0], size)
    places[spans.order] = np.arange(len(spans.order))
    gaps, lanes = clean.searchsorted(tops), np.arange(len(tops))
    # Each step passes a run of rows that are all in the span. Its length doubles if they were, and halves if not.
    tables = [(places[clean], places[clean])]
    steps = np.zeros(len(tops), np.intp)
    while len(lanes):
        if steps[lanes].max() == len(tables):
            (least, most), half = tables[-1], 1 << len(tables) - 1
            ahead = np.minimum(np.arange(len(clean)) + half, len(clean) - 1)
            tables.append((np.minimum(least, least[ahead]), np.maximum(most, most[ahead])))
        for members in groups(steps[lanes].copy()):
            own = lanes[members]
            level = steps.item(own[0])
            least, most = (table[gaps[own]] for table in tables[level])
            inside = (least >= spans.starts[own]) & (most < spans.stops[own])
            gaps[own] += inside << level
            steps[own] += 2 * inside - 1
        lanes = lanes[steps[lanes] >= 0]
    return clean[gaps]


def chosen_rows(
    spans: Spans, lanes: Ints, dirty: Ints, gaps: Ints, bounds: tuple[Ints, Ints], budget: int
) -> Iterator[Chosen]:
    """About `budget` rows at a time, for these of the lanes."""
    lanes = lanes[spans.lengths[lanes].argsort(kind="stable")]
    size, costs = int(bounds[1].max()), spans.lengths[lanes] + len(dirty) + 3
    for members in groups(costs.cumsum() // budget):
        own = lanes[members]
        lengths, lines, tops, bottoms = spans.lengths[own], np.arange(len(own)), bounds[0][own], bounds[1][own]
        places = np.arange(lengths.sum()) + (spans.starts[own] - lengths.cumsum() + lengths).repeat(lengths)
        always = np.column_stack((np.tile(dirty, (len(own), 1)), gaps[own], tops, bottoms - 1))
        always = always.clip(tops[:, None], bottoms[:, None] - 1) + lines[:, None] * size
        keys = np.sort(np.append(lines.repeat(lengths) * size + spans.order[places], always))
        keys = keys[np.append(True, keys[1:] != keys[:-1])]
        starts = keys.searchsorted(np.arange(len(own) + 1) * size)
        repeated = np.where(gaps[own] < bottoms, keys.searchsorted(lines * size + gaps[own]) - starts[:-1], -1)
        counts = np.diff(starts)
        for alike in groups(counts):
            rows = keys[starts[alike, None] + np.arange(counts[alike[0]])] - alike[:, None] * size
            yield Chosen(own[alike], rows, repeated[alike])
