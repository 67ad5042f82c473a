"""Look through a workbook for what is wrong, or likely to be."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from ..api.workbook import Workbook, load, workspace_of
from ..model.grids import Area
from ..values.cells import Ints
from ..values.phrases import listed
from .atlas import boxes_of
from .findings import KINDS, AuditResult, Finding, Landmark
from .inventory import inventory
from .reach import AT_ONCE, Reach, Source
from .rules import RULES
from .survey import Survey, Suspect

_MOST_OF_A_KIND = 1000
_MOST_FOLLOWED = 2 * AT_ONCE
_OUTPUTS = _HABIT = 3


def _outputs(survey: Survey, reached: Ints) -> list[Landmark]:
    atlas, final = survey.atlas, reached[survey.is_output[reached]]
    owners = atlas.owners[final]
    named = [atlas.owners.item(address) for address in survey.named_cells if address in final]
    numbers = list(dict.fromkeys(named + np.unique(owners)[::-1][:_OUTPUTS].tolist()))[:_OUTPUTS]
    return [survey.landmark(atlas.around(final[owners == number])) for number in numbers]


def _findings(survey: Survey, suspects: list[Suspect]) -> list[Finding]:
    # Each kind has its first findings followed, however many there are of the graver ones.
    seen, ranks = Counter[str](), {}
    for at, suspect in enumerate(suspects):
        if isinstance(suspect.place, Area):
            seen[suspect.kind] += 1
            ranks[at] = seen[suspect.kind], suspect.place
    followed = sorted(ranks, key=lambda at: ranks[at][0])[:_MOST_FOLLOWED]
    sources = [Source(boxes_of([ranks[at][1]])) for at in followed]
    reaches: dict[int, tuple[int | None, list[Landmark]]] = {}
    for at, reached in zip(followed, Reach(survey.reads).reached(sources) if sources else (), strict=True):
        reaches[at] = len(reached), _outputs(survey, reached) if len(reached) else []
    findings = []
    for at, (kind, place, reason, sure, _) in enumerate(suspects):
        formula = survey.formula_at(place) if isinstance(place, Area) else None
        findings.append(Finding(kind, str(place), sure, reason, formula, *reaches.get(at, (None, []))))
    return sorted(findings, key=lambda found: (not found.sure, KINDS.index(found.kind), -(found.reaches or 0)))


def _without_repeats(suspects: Iterable[Suspect]) -> Iterator[Suspect]:
    habits: dict[object, dict[str, Suspect]] = defaultdict(dict)
    for suspect in suspects:
        habits[suspect.habit or str(suspect.place)].setdefault(str(suspect.place), suspect)
    for alike in habits.values():
        first, *others = alike.values()
        if len(alike) < _HABIT:
            yield from alike.values()
        else:
            more = f" Likewise {listed([other.place for other in others], 5)}: {len(alike):,} places in all."
            yield first._replace(reason=first.reason + more)


def audit_workbook(workbook: Workbook) -> AuditResult:
    with (space := workspace_of(workbook)).call():
        survey, places, counts, suspects = Survey(workbook), set(), Counter[str](), []
        # A cell is named once, for the gravest of its faults.
        found = (suspect for rule in RULES for suspect in _without_repeats(rule(survey)))
        for suspect in sorted(found, key=lambda each: (not each.sure, KINDS.index(each.kind))):
            if str(suspect.place) not in places:
                places.add(str(suspect.place))
                counts[suspect.kind] += 1
                suspects += [suspect] * (counts[suspect.kind] <= _MOST_OF_A_KIND)
        return AuditResult(space.name, inventory(survey), _findings(survey, suspects), counts.total() - len(suspects))


def opened(source: Any, functions: Iterable[Callable[..., Any]], **options: Any) -> Workbook:
    """A workbook of one's own, from whatever `load` takes or from a Workbook."""
    book = source.copy() if isinstance(source, Workbook) else load(source, **options)
    for function in functions:
        book.function(function)
    return book


def audit(source: Any, *, functions: Iterable[Callable[..., Any]] = (), **options: Any) -> AuditResult:
    """List what a workbook holds, and the faults and likely slips in it. It needs no stored results.

    `functions` are custom functions, as for `Workbook.function`. Other options are those of `load`.
    """
    return audit_workbook(opened(source, functions, **{"seed": 0} | options))
