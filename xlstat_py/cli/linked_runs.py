"""The order in which the workbooks of one run are calculated, so that each gets fresh values from those it links to."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from ..files import naming
from ..values.errors import InputError
from .many import Found, for_each

if TYPE_CHECKING:
    from ..model.links import Supply

T = TypeVar("T")


def _targets(book: Found) -> dict[str, list[str]]:
    """A file that cannot be read is reported when its turn comes."""
    from ..editing.links_matching import link_targets
    from ..model.document.parts import Parts
    from ..xlsx.encryption import decrypted
    from ..xlsx.package import Package

    try:
        data = decrypted(book.path.read_bytes(), None)[0]
        parts = Parts(Package(data))
        return {n: t for main in parts.related("", "officeDocument")[:1] for n, t in link_targets(parts, main).items()}
    except (OSError, InputError):
        return {}


class Plan:
    """`named` are the indexes of the workbooks that were given with `--link`."""

    def __init__(self, books: Sequence[Found], named: Container[int]) -> None:
        self._books, self._matches = books, [dict[str, int]() for _ in books]
        self._refused: dict[int, InputError] = {}
        self._levels = dict.fromkeys(range(len(books)), 0)
        self.cycles: dict[int, list[str]] = {}
        """For a workbook in a cycle of links, all its members. They use their stored values of each other."""
        if len(books) > 1:
            self._order(named)
        self._readers = Counter(other for found in self._matches for other in set(found.values()))

    def _order(self, named: Container[int]) -> None:
        from ..editing.links_matching import Candidates
        from ..engine.scheduling.graph import components

        paths = [str(book.path) for book in self._books]
        candidates, matches = Candidates(paths, named), self._matches
        for at, book in enumerate(self._books):
            try:
                with naming(book.path):
                    matches[at] = candidates.match(at, _targets(book))
            except InputError as error:
                self._refused[at] = error
        for group in components(range(len(paths)), lambda at: matches[at].values()):
            for at in group:
                if len(group) > 1:
                    self.cycles[at] = [paths[each] for each in sorted(group)]
                matches[at] = {number: other for number, other in matches[at].items() if other not in group}
                self._levels[at] = max((self._levels[other] + 1 for other in matches[at].values()), default=0)

    def is_used(self, at: int) -> bool:
        """Whether another links to it, as far as can be told."""
        return bool(self._readers[at] or at in self.cycles or self._refused)

    def run(
        self, work: Callable[[int], Callable[..., tuple[T, Supply | None]]], *where: Any
    ) -> Iterator[tuple[int, T | InputError]]:
        """`work` gives the job for a workbook. A job is called with the supplies by number, whether others need
        the workbook's own, its name and its bytes. `where` is for `for_each`.
        """
        yield from self._refused.items()
        batches, supplies = defaultdict(list), dict[int, "Supply"]()
        for at in sorted(self._levels.keys() - self._refused.keys(), key=lambda at: (self._levels[at], at)):
            batches[self._levels[at], tuple(self._matches[at].items()), self._readers[at] > 0, work(at)].append(at)
        for (_, links, is_needed, own), batch in batches.items():
            books = [self._books[at] for at in batch]
            if failed := [self._books[other].path for _, other in links if other not in supplies]:
                cause = f"it links to {failed[0]}, which could not be calculated"
                yield from ((at, InputError(f"{book.path}: {cause}")) for at, book in zip(batch, books, strict=True))
                continue
            job = partial(own, {number: supplies[other] for number, other in links}, is_needed)
            for at, result in zip(batch, for_each(job, books, *where), strict=True):
                if not isinstance(result, InputError) and result[1] is not None:
                    supplies[at] = result[1]
                yield at, result if isinstance(result, InputError) else result[0]
            for other in {other for _, other in links}:
                self._readers[other] -= len(batch)
                if not self._readers[other]:
                    del supplies[other]
