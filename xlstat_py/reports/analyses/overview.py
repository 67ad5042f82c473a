"""The first sheet: what was read, what was left out, and where to find what."""

from __future__ import annotations

from ...values.phrases import listed
from ..draft import Draft
from ..layout import theme
from ..layout.pages import Page
from ..selection import Selection
from .rows import Rows


def overview_page(draft: Draft, rows: Rows, selection: Selection, source: str) -> Page:
    say = draft.say
    page = Page(draft.free_name(say("Report")))
    page.title(say("Statistical report"))
    page.sentence(say("The results are formulas that follow the data. Cells shaded yellow are settings to change."))
    page.freeze()
    page.section(say("Data"))
    page.sentence(say("Read from {source}.", source=source))
    page.sentence(say("Variables ({count}): {names}.", count=rows.m, names=listed(rows.names, 60)))
    if selection.labels:
        page.sentence(say("The rows are labelled by {name}.", name=selection.labels.name))
    left = theme.WHOLE._replace(align="left")
    page.line(say("Rows used"), rows.n, left)
    page.line(say("Rows left out"), rows.left_out, left)
    if passed := draft.names.get("Checks_Passed"):
        verdict = page.line(say("All checks pass"), passed, theme.VERDICT)
        page.highlight(verdict, f"NOT({verdict})", theme.BAD)
    if draft.notes:
        page.section(say("Notes from when the report was made"))
        for note in draft.notes:
            page.sentence(say(note.template, **note.values))
    for title, pages in ((say("Results"), draft.results), (say("Working"), draft.workings)):
        page.section(title)
        page.write(page.labelled([each.name for each in pages], 1), list(pages.values()), theme.LABEL)
        page.make_room(list(pages.values()), 1)
    return page
