"""Choose for each point of a scatter chart a side on which its label covers no other."""

from __future__ import annotations

import numpy as np

from ...values.cells import Cells
from .widths import text_width

_MOST_LABELS, _MOST_TRIED = 40, 100
_MARGINS = np.array([110, 120])
"""The pixels of a chart that its titles and axes take."""
_CHARACTER, _LINE, _GAP, _EDGE = 6.4, 16, 5, 30
_SIDES = {"r": (1, 0), "l": (-1, 0), "t": (0, 1), "b": (0, -1)}


def label_sides(
    points: Cells, labels: list[str], size: tuple[int, int], span: float | None, must: bool
) -> dict[int, str]:
    """Outlying points choose first, and one without room gets no label unless it `must`.

    `span` is that of fixed axes.
    """
    spans = span or 1.25 * np.ptp(np.vstack([points, [0, 0]]), axis=0)
    pixels = points / np.where(spans, spans, 1) * (np.array(size) - _MARGINS)
    centres, halves = pixels.copy(), np.full(pixels.shape, 4.0)
    sides: dict[int, str] = {}
    for at in np.argsort(-np.hypot(*(pixels - pixels.mean(axis=0)).T), kind="stable")[
        : None if must else _MOST_TRIED
    ].tolist():
        half = np.array([text_width(labels[at]) * _CHARACTER, _LINE]) / 2
        x, y = pixels[at]
        if span:
            # Away from the line that joins the point to the origin, and sideways only if the label fits there.
            outwards, upwards = "l" if x < 0 else "r", "bt" if y < 0 else "tb"
            order = outwards + upwards if abs(x) + 2 * half[0] < size[0] / 2 - _EDGE else upwards
        else:
            order = "tlbr" if x + 2 * half[0] > pixels[:, 0].max() + _EDGE else "rtbl"
        places = pixels[at] + np.array([_SIDES[side] for side in order]) * (half + _GAP)
        covered = (halves + half - abs(centres - places[:, None])).clip(0).prod(axis=2).sum(axis=1)
        best = covered.argmin()
        if labels[at] and (must or (not covered[best] and len(sides) < _MOST_LABELS)):
            centres, halves, sides[at] = np.vstack([centres, places[best]]), np.vstack([halves, half]), order[best]
    return sides
