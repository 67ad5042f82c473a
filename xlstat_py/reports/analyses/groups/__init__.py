"""Compare the groups of `--by`: summaries, tests, box plots, and cross tables with the other columns of groups."""

from __future__ import annotations

from ...analysis import Analysis
from ...categories import Categories
from ...rows import Rows
from .box_plots import write_box_plots
from .cross_tables import write_cross_tables
from .figures import CrossTable, Figures
from .summaries import Groups
from .tests import write_tests

__all__ = ["ANALYSIS", "CrossTable", "Figures", "groups_of"]


def groups_of(rows: Rows) -> Categories | None:
    """Those of `--by`, if it was given."""
    if rows.selection.by and Groups not in rows.draft.shared:
        rows.draft.shared[Groups] = Categories(rows.source, rows.selection.by, follow=True)
    return rows.draft.shared.get(Groups)


def _write(rows: Rows) -> None:
    categories = groups_of(rows)
    assert categories
    groups = Groups(rows, categories)
    write_box_plots(groups, leading=write_tests(groups))
    write_cross_tables(rows, categories)


_NAMES = ("Group_Means", "ANOVA_F", "ANOVA_P", "KruskalWallis_P")
ANALYSIS = Analysis("groups", "Groups", _write, _NAMES, "by", lambda selection: selection.by)
