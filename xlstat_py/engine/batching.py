"""Evaluate many lanes in as few batches as will do, regrouping those that cannot go together."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias, TypeVar

import numpy as np

from ..functions.declaring.frame import Frame, Split
from ..model.blocks import Block
from ..model.sheet import Pending
from ..values.cells import Cells, Ints
from ..values.distinct import groups
from ..values.errors import Uncalculable
from .evaluator import Evaluator

T = TypeVar("T")
Lanes: TypeAlias = slice | Ints
"""Positions in ascending order. They are a slice until they have been regrouped."""
SMALLEST_BATCH = 7
LARGEST_BATCH = 1 << 17


class Evaluated(NamedTuple):
    frame: Frame
    results: Cells
    """One for each lane, or one for all."""


def in_batches(
    size: int,
    evaluate: Callable[[Lanes], T | None],
    calculate_inputs: Callable[[Pending], bool],
    smallest: int,
    largest: int = LARGEST_BATCH,
) -> Iterator[tuple[Lanes, T | None]]:
    """Each of `size` lanes once: in a batch with its result, or with None if it has to be taken by itself.

    `evaluate` may raise a `Split`, which counts among the lanes that it was given.
    `calculate_inputs` is asked for the pending cells that a batch reads, and says whether it could calculate them.
    """
    work: list[Lanes] = [slice(at, min(at + largest, size)) for at in reversed(range(0, size, largest))]
    while work:
        lanes, result = work.pop(), None
        count = lanes.stop - lanes.start if isinstance(lanes, slice) else len(lanes)
        try:
            if count >= smallest:
                result = evaluate(lanes)
        except Split as split:
            if len(parts := _parts(split, count, smallest)) > 1:
                work += [part + lanes.start if isinstance(lanes, slice) else lanes[part] for part in reversed(parts)]
                continue
        except Pending as pending:
            if calculate_inputs(pending):
                work.append(lanes)
                continue
        except Uncalculable:
            pass
        yield lanes, result


def leave_to_caller(pending: Pending) -> bool:
    """In place of `calculate_inputs`."""
    raise pending


def _parts(split: Split, size: int, smallest: int) -> list[Ints]:
    labels = np.full(size, -1, np.int64)
    _, codes, counts = np.unique(split.labels, return_inverse=True, return_counts=True)
    # Lanes that are too few for a batch make one part, which the next split then finds it cannot divide.
    labels[slice(None) if split.lanes is None else split.lanes] = np.where(counts[codes] < smallest, -2, codes)
    return list(groups(labels))


def batches_of_cells(
    evaluator: Evaluator, block: Block, rows: Ints, cols: Ints, calculate_inputs: Callable[[Pending], bool]
) -> Iterator[tuple[Lanes, Evaluated | None]]:
    """With a lane for each of some cells of a block, which are in reading order."""

    def evaluate(lanes: Lanes) -> Evaluated:
        frame = evaluator.frame(block, rows[lanes], cols[lanes])
        return Evaluated(frame, evaluator.batch(frame))

    return in_batches(len(rows), evaluate, calculate_inputs, SMALLEST_BATCH)
