"""Which of the workbooks that the user has named each link means. No file is looked at for this."""

from __future__ import annotations

import os
import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Container, Sequence
from itertools import takewhile
from operator import eq
from typing import TypeAlias
from urllib.parse import unquote

from ..model.document.parts import Parts, relationships_part
from ..model.links import link_parts
from ..values.errors import InputError

Targets: TypeAlias = dict[str, list[str]]
"""For each link's number, the paths or URLs that the file stores for it."""
_ABSOLUTE = re.compile(r"[/\\]|[a-zA-Z][\w+.-]*:")
_SAME_FILE = 1000


def link_targets(parts: Parts, workbook_part: str) -> Targets:
    found = {}
    for number, part in link_parts(parts, workbook_part).items():
        if (listing := relationships_part(part)) in parts:
            links = [link for link in parts.tree(listing) if not link.get("Type", "").endswith("oleObject")]
            found[number] = [link.get("Target", "") for link in links]
    return {number: targets for number, targets in found.items() if targets}


def _steps(path: str) -> list[str]:
    """Windows and macOS ignore letter case, and macOS takes accents apart."""
    return posixpath.normpath(unicodedata.normalize("NFC", path).lower().replace("\\", "/")).split("/")


def _plain(target: str) -> str:
    return unquote(target.partition("?")[0] if target.lower().startswith("http") else target)


def file_name(target: str) -> str:
    return re.split(r"[/\\]", _plain(target))[-1]


def _likeness(own: str, target: str, path: list[str], is_named: bool) -> int:
    """How many steps two paths end with. Libraries store a target without escaping it, so both readings count."""
    best = 0
    for reading in {_plain(target), target}:
        steps, is_relative = _steps(reading), not _ABSOLUTE.match(reading)
        if is_relative and own and _steps(os.path.join(os.path.dirname(os.path.abspath(own)), reading)) == path:
            return _SAME_FILE
        shared = sum(takewhile(bool, map(eq, reversed(steps), reversed(path))))
        # `2026/rates.xlsx` is not the `2027/rates.xlsx` that happens to be in the same run.
        if is_named or not is_relative or shared >= len([step for step in steps if step != ".."]):
            best = max(best, shared)
    return best


class Candidates:
    """`named` are the indexes of those that were given as links, and not merely found in the same run."""

    def __init__(self, paths: Sequence[str], named: Container[int]) -> None:
        self._paths, self._named = paths, named
        self._steps = [_steps(os.path.abspath(path)) for path in paths]
        self._by_name: dict[str, list[int]] = defaultdict(list)
        for at, steps in enumerate(self._steps):
            self._by_name[steps[-1]].append(at)

    def _scores(self, own: int, targets: list[str]) -> dict[int, int]:
        names = {_steps(reading)[-1] for target in targets for reading in (_plain(target), target)}
        others = [at for name in names for at in self._by_name.get(name, ()) if at != own]
        scores = {
            at: max(_likeness(self._paths[own], target, self._steps[at], at in self._named) for target in targets)
            for at in others
        }
        named = {at: score for at, score in scores.items() if at in self._named}
        return named or {at: score for at, score in scores.items() if score}

    def match(self, own: int, links: Targets) -> dict[str, int]:
        """The workbook for each link of workbook `own` that has one. Folders decide between files of one name."""
        claims: dict[int, dict[str, int]] = defaultdict(dict)
        for number, targets in links.items():
            scores = self._scores(own, targets)
            best = sorted(at for at, score in scores.items() if score == max(scores.values()))
            if len(best) > 1:
                choices = " or ".join(self._paths[at] for at in best)
                raise InputError(
                    f"its link to {_plain(targets[0])} could mean {choices}; give only one of them as a link"
                )
            for at in best:
                claims[at][number] = scores[at]
        found: dict[str, int] = {}
        for at, scores_of_links in claims.items():
            numbers = [n for n, score in scores_of_links.items() if score == max(scores_of_links.values())]
            places = sorted({_plain(links[number][0]) for number in numbers})
            if len({tuple(_steps(place)) for place in places}) > 1 and scores_of_links[numbers[0]] < _SAME_FILE:
                raise InputError(f"{self._paths[at]} could stand for its link to {' or to '.join(places)}")
            found |= dict.fromkeys(numbers, at)
        return found
