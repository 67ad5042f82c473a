"""Stored figures that their sources no longer give."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ...api.showing import shown
from ...values.cells import is_pending
from ...values.comparison import agree
from ...values.errors import InputError
from ...values.phrases import counted
from ..checking import ABSOLUTE, RELATIVE, check
from ..survey import Survey, Suspect

_MOST_ZEROS = 20
"""If more formulas than this all store 0, the program that wrote them calculated nothing."""


def stale_results(survey: Survey) -> Iterator[Suspect]:
    """The root causes that `check` finds. A workbook that stores no results, or was edited since, has none."""
    atlas, book = survey.atlas, survey.book
    formulas = atlas.owners != 0
    stored = atlas.layer("stored")[formulas]
    are_placeholders = (book.has_placeholders or len(stored) > _MOST_ZEROS) and not stored[~is_pending(stored)].any()
    if book.edited or are_placeholders:
        return
    if (is_pending(stored) | agree(atlas.values[formulas], stored, RELATIVE, ABSOLUTE)).all():
        return
    with suppress(InputError):
        for cause in check(survey.workbook).root_causes:
            copies = f" Likewise {counted(cause.copies - 1, 'other cell')} in {cause.span}." * (cause.copies > 1)
            reason = f"The file stores {shown(cause.stored)}, and the formula gives {shown(cause.computed)}.{copies}"
            # Excel's way of fitting these forecasts is not published.
            is_fitted = "FORECAST.ETS" in (cause.formula or "")
            sure = type(cause.stored) is type(cause.computed) is float and not (cause.note or is_fitted)
            yield Suspect("stale result", survey.space.locate(cause.cell), reason, sure)


def stale_pivots(survey: Survey) -> Iterator[Suspect]:
    if survey.space.pivots:
        from .pivots import changed_sources

        yield from changed_sources(survey)
