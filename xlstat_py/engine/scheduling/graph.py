"""Which blocks a block reads, and the order that follows from it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

import numpy as np

from ...model.sheet import Sheet
from ...syntax.addresses import Rect

T = TypeVar("T", bound=Hashable)


def owners_in(sheet: Sheet, rect: Rect) -> Iterable[int]:
    """The numbers of the blocks that have cells in the rectangle, and perhaps 0."""
    store = sheet.store
    top, left, bottom, right = rect
    if bottom - top == 1 == right - left:
        return (store.owners.item(store.address(top, left)),)
    if (bottom - top == 1 or right - left == 1) and (run := store.run(rect)):
        owners = store.owners[run.start : run.stop : run.step]
    else:
        owners = store.window(store.owners, store.clip(rect)).ravel("K")
    if owners.size > 200:
        owners = np.append(owners[:1], owners[1:][owners[1:] != owners[:-1]])
    return sorted(set(owners.tolist()))


def components(roots: Iterable[T], successors: Callable[[T], Iterable[T]]) -> Iterator[list[T]]:
    """Tarjan's strongly connected components, each after all that it depends on, without recursion."""
    index: dict[T, int] = {}
    unfinished: list[T] = []
    finished = 1 << 60
    for root in roots:
        if root in index:
            continue
        index[root] = 0
        unfinished.append(root)
        # Each step is a node, its successors not yet seen, and the lowest position that it reaches.
        path, lows = [(root, iter(successors(root)))], [0]
        while path:
            node, rest = path[-1]
            for successor in rest:
                known = index.get(successor)
                if known is None:
                    index[successor] = len(unfinished)
                    lows.append(len(unfinished))
                    unfinished.append(successor)
                    path.append((successor, iter(successors(successor))))
                    break
                if known < lows[-1]:
                    lows[-1] = known
            else:
                path.pop()
                low = lows.pop()
                if low < index[node]:
                    lows[-1] = min(lows[-1], low)
                    continue
                component = unfinished[low:]
                del unfinished[low:]
                index.update(dict.fromkeys(component, finished))
                yield component
