"""Put the chosen analyses together."""

from __future__ import annotations

from collections.abc import Container

from ..tables import Note
from ..values.errors import InputError
from .analyses import clusters, correlation, groups, pca, regression, samples, scale, standardized, summary
from .analysis import Analysis
from .checks import write_checks
from .choices import Choices
from .rows import Rows
from .selection import Selection

ANALYSES: list[Analysis] = [
    module.ANALYSIS
    for module in (summary, groups, standardized, correlation, samples, regression, pca, scale, clusters)
]
"""In the order of their sheets."""
PARTS = (*(analysis.part for analysis in ANALYSES), "checks")
NAMES = (*(name for analysis in ANALYSES for name in analysis.names), "Checks_Passed")


def with_parts_asked_for(choices: Choices, given: Container[str]) -> Choices:
    """An option that is given now adds its analysis to an `--only` that was remembered."""
    if unknown := set(choices.only) - set(PARTS):
        raise InputError(f"there is no part {min(unknown)!r}; choose from {', '.join(PARTS)}")
    if not choices.only or "only" in given:
        return choices
    asked = [each.part for each in ANALYSES if each.option in given and getattr(choices, each.option)]
    return choices._replace(only=list(dict.fromkeys([*choices.only, *asked])))


def chosen_analyses(selection: Selection, notes: list[Note]) -> list[Analysis]:
    only, chosen = set(selection.choices.only), []
    # Checks need something to check.
    only |= {"summary"} if only == {"checks"} else set()
    for analysis in ANALYSES:
        is_implied = not only or (analysis.part == "samples" and "correlation" in only)
        if analysis.has_columns(selection):
            chosen += [analysis] * bool(analysis.part in only or (is_implied and analysis.suits(selection)))
        elif analysis.part in only and analysis.option:
            if only <= {analysis.part, "checks"}:
                raise InputError(f"the part {analysis.part} needs --{analysis.option}")
            notes.append(Note("The part {part} needs --{option}.", part=analysis.part, option=analysis.option))
    return chosen


def compose(rows: Rows, analyses: list[Analysis]) -> list[str]:
    """Returns the headings of the findings: first of what was asked for, then of the rest, the furthest step first."""
    draft = rows.draft
    for analysis in analyses:
        draft.begin(analysis.heading)
        analysis.write(rows)
    if "checks" in (draft.options.only or PARTS):
        write_checks(rows)
    asked = [each for each in analyses if each.option and each.has_columns(rows.selection) and each.part != "pca"]
    return ["Data", *(each.heading for each in asked + [each for each in analyses[::-1] if each not in asked])]
