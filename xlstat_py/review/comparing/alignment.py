"""Find the rows or columns that were inserted and deleted, from what each line holds."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from ...syntax.moves import Move
from ...values.cells import Ints, Mask

_BUCKETS, _EMPTY = 8, np.iinfo(np.int64).max
_MOST_PAIRS = 1_000_000
_GAP, _BOTH_BLANK, _BOTH_FILLED, _ONE_BLANK = 0.35, 0.2, 0.05, -0.15
"""Scores, where two equal lines make 1."""
_MARGIN = 10_000
"""How far past the filled lines references are looked at."""
Hints: TypeAlias = Callable[[int], tuple[Ints, Ints]]


def mixed(numbers: Ints) -> Ints:
    numbers = (numbers ^ (numbers >> 31)) * 0x2545F4914F6CDD1D
    return (numbers ^ (numbers >> 29)) * 0x5851F42D4C957F2D


class Lines:
    """A hash of each line's cells, and the least in each of a few buckets, which similar lines share (MinHash)."""

    def __init__(self, lines: Ints, hashes: Ints, is_typed: Mask) -> None:
        self.count = int(lines.max(initial=-1)) + 1
        # A blank line stands for all those past the end.
        self.exact, least = np.zeros(self.count + 1, np.int64), np.full((self.count + 1) * _BUCKETS, _EMPTY)
        np.add.at(self.exact, lines, hashes)
        np.minimum.at(least, lines * _BUCKETS + (hashes >> 40) % _BUCKETS, hashes)
        self.least, self.typed = least.reshape(-1, _BUCKETS), np.zeros_like(self.exact)
        # Amid lines of the same formulas, what is typed in each says which it is.
        np.add.at(self.typed, lines, hashes * is_typed)


def _similarity(old: Lines, new: Lines, first: Ints, second: Ints) -> np.ndarray:
    first, second = np.minimum(first, old.count), np.minimum(second, new.count)
    ours, theirs, a, b = old.least[first], new.least[second], old.exact[first], new.exact[second]
    used = (ours != _EMPTY) | (theirs != _EMPTY)
    shared = 0.3 * ((old.typed[first] == new.typed[second]) & (old.typed[first] != 0))
    shared += 0.6 * ((ours == theirs) & used).sum(axis=-1) / np.maximum(used.sum(axis=-1), 1)
    return np.where(
        a == b, np.where(a == 0, _BOTH_BLANK, 1.0), np.where((a == 0) | (b == 0), _ONE_BLANK, shared + _BOTH_FILLED)
    )


def _anchors(old: Ints, new: Ints) -> tuple[list[int], list[int]]:
    """The longest ascending chain of the lines that occur once on each side."""
    (keys, first, counts), (others, second, more) = (
        np.unique(s, return_index=True, return_counts=True) for s in (old, new)
    )
    once = (counts == 1) & (keys != 0)
    _, ours, theirs = np.intersect1d(keys[once], others[more == 1], assume_unique=True, return_indices=True)
    order = first[once][ours].argsort()
    first, second = first[once][ours][order], second[more == 1][theirs][order]
    if (np.diff(second) < 0).any():
        tails, ends, before = list[int](), list[int](), list[int]()
        for at, line in enumerate(second.tolist()):
            length = bisect_left(tails, line)
            before.append(ends[length - 1] if length else -1)
            tails[length : length + 1], ends[length : length + 1] = [line], [at]
        chain = [ends[-1]]
        while before[chain[-1]] >= 0:
            chain.append(before[chain[-1]])
        first, second = first[chain[::-1]], second[chain[::-1]]
    return first.tolist(), second.tolist()


def _best_path(scores: np.ndarray, open_end: bool) -> list[tuple[int, int]]:
    """Needleman and Wunsch's alignment, as pairs of lines."""
    height, width = scores.shape
    steps, best = np.arange(width + 1) * _GAP, np.empty((height + 1, width + 1))
    best[0] = -steps
    for row in range(height):
        reached = best[row] - _GAP
        reached[1:] = np.maximum(reached[1:], best[row, :-1] + scores[row])
        best[row + 1] = np.maximum.accumulate(reached + steps) - steps
    row, col, pairs = height, width, []
    if open_end:
        by_row, by_col = best[:, -1], best[-1]
        row, col = (int(by_row.argmax()), width) if by_row.max() > by_col.max() else (height, int(by_col.argmax()))
    step = (1, 1)
    while row and col:
        gains = {(1, 1): scores[row - 1, col - 1], (1, 0): -_GAP, (0, 1): -_GAP}
        # Going on in the same direction keeps a run of new lines in one piece.
        step = next(s for s in (step, *gains) if best[row - s[0], col - s[1]] + gains[s] > best[row, col] - 1e-7)
        row, col = row - step[0], col - step[1]
        pairs += [(row, col)] * (step == (1, 1))
    return pairs[::-1]


def _pairs(old: Lines, new: Lines, ours: range, theirs: range, open_end: bool) -> list[tuple[int, int]]:
    """Enough of the matching lines to show each place at which their distance changes."""
    first, second, shorter = (
        old.exact[ours.start : ours.stop],
        new.exact[theirs.start : theirs.stop],
        min(len(ours), len(theirs)),
    )
    head = int(np.append(first[:shorter] != second[:shorter], True).argmax())
    tail = int(np.append((first[::-1][: shorter - head] != second[::-1][: shorter - head]), True).argmax())
    found = [(ours[head - 1], theirs[head - 1])] if head else []
    last = [(ours[-tail], theirs[-tail]), (ours[-1], theirs[-1])] if tail else []
    ours, theirs, open_end = ours[head : len(ours) - tail], theirs[head : len(theirs) - tail], open_end and not tail
    if not (ours and theirs) or len(ours) == len(theirs) == 1:
        return found + list(zip(ours, theirs, strict=False)) + last
    first, second = np.array(ours), np.array(theirs)
    anchors = [(ours[a], theirs[b]) for a, b in zip(*_anchors(old.exact[first], new.exact[second]), strict=True)]
    if anchors:
        ends = [(ours.start - 1, theirs.start - 1), *anchors, (ours.stop, theirs.stop)]
        for (a, b), (c, d) in pairwise(ends):
            if c - a != d - b or c - a > 2:
                found += [(a, b)] * (a >= ours.start)
                found += _pairs(old, new, range(a + 1, c), range(b + 1, d), open_end and c == ours.stop)
                found += [(c, d)] * (c < ours.stop)
    elif len(ours) * len(theirs) <= _MOST_PAIRS:
        path = _best_path(_similarity(old, new, first[:, None], second), open_end)
        found += [(ours[a], theirs[b]) for a, b in path]
    else:
        # Too many to try each way: one run of lines makes up the difference, where that fits best.
        count = min(len(ours), len(theirs))
        gains = _similarity(old, new, first[:count], second[:count]) - _similarity(
            old, new, first[-count:], second[-count:]
        )
        cut = count - int(np.append(0, gains.cumsum())[::-1].argmax())
        found += [(ours[cut - 1], theirs[cut - 1])] if cut else []
        found += [(ours[cut - count], theirs[cut - count])] if cut < count else []
    return found + last


def lines_after(moves: list[Move], lines: Ints) -> Ints:
    """Where lines are after moves, which ascend and count from before the first. A deleted line is -1."""
    if not moves:
        return lines
    at = np.array([move.at for move in moves]).searchsorted(lines, "right")
    shifts, resumes = np.cumsum([0, *[move.by for move in moves]]), np.array([0, *[move.resumes for move in moves]])
    return np.where(lines < resumes[at], -1, lines + shifts[at])


def reversed_moves(moves: list[Move]) -> list[Move]:
    shifts = np.cumsum([0, *[move.by for move in moves]]).tolist()
    return [Move(move.axis, move.at + shift, -move.by) for move, shift in zip(moves, shifts, strict=False)]


def _settled(old: Lines, new: Lines, moves: list[Move], hints: Hints) -> list[Move]:
    """Amid equal lines a move fits in several places. Take the one at which most hints agree."""
    settled, shift = list[Move](), 0
    for move, end in zip(moves, [*[later.at for later in moves[1:]], old.count], strict=True):
        start, gone, added = settled[-1].resumes if settled else 0, max(-move.by, 0), max(move.by, 0)
        kept = np.arange(start, max(end - gone, move.at))
        ways = [(kept, kept + shift), (kept + gone, kept + shift + added)]
        scores = np.append(0, np.subtract(*[_similarity(old, new, *way) for way in ways]).cumsum())
        fits = scores > scores.max() - 1e-7
        if np.count_nonzero(fits) > 1:
            ours, theirs = hints(old.count + new.count + _MARGIN)
            agreeing = [(ours[:, a] == theirs[:, b]).T @ [4, 1] for a, b in ways]
            scores = np.where(fits, np.append(0, np.subtract(*agreeing).cumsum()), -np.inf)
        settled.append(move._replace(at=start + len(kept) - int(scores[::-1].argmax())))
        shift += move.by
    # Lines past the last that holds anything have only been filled or cleared.
    while settled and settled[-1].resumes >= old.count:
        settled.pop()
    return settled


def _at_the_end(old: Lines, new: Lines, axis: int, moves: list[Move], hints: Hints) -> list[Move]:
    """After the last filled line, only references tell new lines from filled ones, and deleted from cleared."""
    shift = sum(move.by for move in moves)
    if not (by := new.count - shift - old.count) or (moves and moves[-1].resumes > old.count + by):
        return []
    if by < 0:
        by += int((old.exact[old.count + by :] != 0).argmax())
    move, (ours, theirs) = Move(axis, min(old.count, old.count + by), by), hints(old.count + new.count + _MARGIN)
    beyond = ours[0, move.at : old.count + _MARGIN].nonzero()[0] + move.at
    gone, beyond = beyond[beyond < move.resumes], beyond[beyond >= move.resumes]
    staying, moving = (np.count_nonzero(ours[0, beyond] == theirs[0, beyond + shift + more]) for more in (0, by))
    # Failing that, whole lines that have gone, and to which nothing refers any more, were deleted.
    is_gone = (len(gone) or (old.least[move.at :] != _EMPTY).sum() > 1) and not theirs[0, gone + shift].any()
    is_move = moving > staying or (moving == staying and by < 0 and is_gone)
    return [move] if is_move else []


def align(old: Lines, new: Lines, axis: int, hints: Hints) -> list[Move]:
    """`hints` gives two more hashes for each of so many lines, old and new. The first weighs more."""
    moves, shift, after = [], 0, 0
    for ours, theirs in _pairs(old, new, range(old.count), range(new.count), True):
        if theirs - ours != shift:
            moves.append(Move(axis, after, theirs - ours - shift))
        shift, after = theirs - ours, ours + 1
    moves = _settled(old, new, moves, hints) if moves else moves
    # Moves have to explain more than they cost, or else cells were only typed over.
    filled = old.exact.nonzero()[0]
    now = lines_after(moves, filled)
    gain = _similarity(old, new, filled[now >= 0], now[now >= 0]).sum() - _similarity(old, new, filled, filled).sum()
    moves = moves if gain > _GAP * len(moves) - 0.3 else []
    return moves + _at_the_end(old, new, axis, moves, hints)
