"""The first sheet: the findings in words, what to beware of, what was read, and where to find the rest."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from ..values.phrases import listed
from .layout import theme
from .layout.charts import CHART_HEIGHT
from .layout.pages import Page
from .layout.refs import Ref
from .layout.sheets import DIGIT_PIXELS
from .layout.wording import Live, literal, whole
from .rows import Rows

_WIDTHS, _CHART_WIDTH = {0: 24, 1: 58, 2: 2, 3: 66}, 456
_BELOW_THE_CHART = 19


class FirstSheet(NamedTuple):
    page: Page
    findings: list[Ref]
    warnings: list[Ref]


def _write_status(rows: Rows, page: Page) -> None:
    draft, outgrown = rows.draft, rows.source.is_outgrown
    counts = draft.live(
        "Rows used: {used}. Rows left out: {left_out}.", used=whole(rows.n), left_out=whole(rows.left_out)
    )
    alarms = {outgrown: draft.say("OUT OF DATE: rows were added or removed. Run the report again to cover them.")}
    if passed := draft.names.get("Checks_Passed"):
        alarms[f"NOT({passed})"] = draft.say("A CHECK FAILS: do not rely on these figures. See the sheet of checks.")
    formula = counts.formula
    for condition, text in reversed(alarms.items()):
        formula = f"IF({condition},{literal(text)},{formula})"
    status = page.sentence(Live(formula, alarms[outgrown]))
    # In Excel 2010 a plain conditional format reads only its own sheet.
    page.highlight(status, f"OR({','.join(f'{status}={literal(text)}' for text in alarms.values())})", theme.BAD)


def _write_warnings(rows: Rows, sheet: FirstSheet, headings: list[str]) -> None:
    """Those that hold, gathered in one cell, so that the others leave no gaps."""
    draft, page, working = rows.draft, sheet.page, rows.draft.working("Warnings")
    for heading in headings:
        sheet.warnings.extend(working.warning(*warning) for warning in draft.contributions[heading].warnings)
    if not sheet.warnings:
        draft.workings.remove(working)
        return
    cells = sheet.warnings[0].part(0, 0, len(sheet.warnings), 1)
    count = working.line(draft.say("Count"), f'SUMPRODUCT(--({cells}<>""))', theme.WHOLE)
    page.sheet.heights[page.row] = 22
    page.fill(page.take(1, 1, 0), draft.live("Warnings: {count}", count=whole(count)).formula, theme.SECTION)
    joined = "&".join(f'IF({cell}="","",CHAR(10)&{cell})' for cell in sheet.warnings)
    none = draft.say("None of the conditions that the report watches for is present.")
    page.spare_lines[page.row] = 1
    text = Live(f"IF({count}=0,{literal(none)},MID({joined},2,30000))", none)
    cell = page.sentence(text, theme.SENTENCE._replace(at_top=True))
    page.highlight(cell, f"{cell}<>{literal(none)}", theme.CAUTION)


def _write_findings(rows: Rows, sheet: FirstSheet, headings: list[str]) -> None:
    draft, page = rows.draft, sheet.page
    for heading in headings:
        if findings := draft.contributions[heading].findings:
            page.section(draft.say(heading), spaced=False, points=28)
            lines = (Live(f'IFERROR({formula},"")', sample) for formula, sample in findings)
            sheet.findings.extend(page.sentence(line, theme.FINDING) for line in lines)
    if chart := next(filter(None, (draft.contributions[heading].chart for heading in headings)), None):
        left = DIGIT_PIXELS * sum(_WIDTHS[col] for col in range(3))
        page.place(3, replace(chart, size=(_CHART_WIDTH, CHART_HEIGHT)), left=left)


def first_sheet(rows: Rows, headings: list[str], origin: str) -> FirstSheet:
    draft, say, labels = rows.draft, rows.draft.say, rows.selection.labels
    sheet = FirstSheet(page := Page(draft.free_name(say("Report"))), [], [])
    page.title(say("Statistical report"))
    _write_status(rows, page)
    page.freeze()
    _write_warnings(rows, sheet, headings)
    _write_findings(rows, sheet, headings)
    page.section(say("Data"))
    page.sentence(say("Read from {source}.", source=origin))
    page.sentence(say("Variables ({count}): {names}.", count=rows.m, names=listed(rows.names, 60)))
    if labels:
        page.sentence(say("The rows are labelled by {name}.", name=labels.name))
    page.sentence(say("The results are formulas that follow the data. Cells shaded yellow are settings to change."))
    if passed := draft.names.get("Checks_Passed"):
        verdict = page.line(say("The arithmetic checks out"), passed, theme.LABEL)
        page.highlight(verdict, f"NOT({verdict})", theme.BAD)
        page.sentence(say("The checks test the formulas. They do not say that a model suits the data."))
    if draft.notes:
        page.section(say("Notes from when the report was made"))
        for note in draft.notes:
            page.sentence(say(note.template, **note.values))
    page.section(say("Sheets"))
    page.write(page.labelled([each.name for each in draft.results], 1), list(draft.results.values()), theme.LABEL)
    page.sentence(say("The working is on hidden sheets. To see one, right-click a tab and choose Unhide."))
    page.sheet.blocks = [row for row in page.sheet.blocks if row > _BELOW_THE_CHART]
    page.sheet.widths |= _WIDTHS
    page.sentence_width = _WIDTHS[0] + _WIDTHS[1]
    return sheet
