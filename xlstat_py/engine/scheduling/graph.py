"""The order in which things that read each other can be calculated."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T", bound=Hashable)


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
