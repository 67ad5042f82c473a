"""The terms of a regression. A column of groups gives one for each level but its first."""

from __future__ import annotations

from typing import NamedTuple

from ...categories import Categories
from ...rows import Rows
from ...source import Variable


class Term(NamedTuple):
    variable: Variable
    categories: Categories | None = None
    level: int = 0


class Design(NamedTuple):
    terms: list[Term]
    y: Variable
    baselines: dict[str, str]


def design_of(rows: Rows) -> Design:
    selection, variables = rows.selection, dict(zip(rows.names, rows.variables, strict=True))
    terms, baselines = [], {}
    for column in selection.predictors:
        if column.name in variables:
            terms.append(Term(variables[column.name]))
            continue
        groups = Categories(rows.source, column, follow=False)
        baselines[column.name], *others = groups.levels.names
        terms += [
            Term(groups.indicator(at, f"[{column.name} = {name}]"), groups, at) for at, name in enumerate(others, 1)
        ]
    assert selection.y
    if not selection.is_binary:
        return Design(terms, variables[selection.y.name], baselines)
    outcomes = Categories(rows.source, selection.y, follow=False)
    event = outcomes.levels.event
    return Design(terms, outcomes.indicator(event, f"{selection.y.name} = {outcomes.levels.names[event]}"), baselines)
