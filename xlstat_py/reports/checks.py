"""The sheet that shows both sides of each identity, under one verdict."""

from __future__ import annotations

from itertools import chain, groupby
from typing import TypedDict

from ..values.phrases import quoted
from .draft import Identity
from .layout import theme
from .layout.formulas import DASH, defined
from .layout.refs import Ref
from .layout.wording import whole
from .rows import Rows


class Figures(TypedDict, total=False):
    passed: bool
    count: int


_LONGEST_SUBJECT = 26
_SIDE = theme.number("#,##0.000")


def write_checks(rows: Rows) -> None:
    checks, sections = _Checks(rows), {}
    for heading, given in rows.draft.contributions.items():
        by_claim: dict[str, list[Identity]] = {}
        for identity in chain.from_iterable(given.identities):
            by_claim.setdefault(identity.claim, []).append(identity)
        if by_claim:
            sections[heading] = list(by_claim.values())
    checks.compare_subjects([claim for claims in sections.values() for claim in claims if _has_subjects(claim)])
    for heading, claims in sections.items():
        checks.add(heading, claims)
    checks.finish()


def _has_subjects(claim: list[Identity]) -> bool:
    return not isinstance(claim[0].subject, str)


class _Checks:
    def __init__(self, rows: Rows) -> None:
        draft = self.draft = rows.draft
        say = draft.say
        page = self.page = draft.page("Checks", "Checks of the method's identities")
        self.passed, self._tally = page.labelled([say("The arithmetic checks out")], 1), page.take(1, 1, 0)
        titles = ["Applied to", "Left side", "Right side", "Difference", "Tolerance", "Verdict"]
        page.header(say("Identity"), [say(title) for title in titles])
        page.freeze(repeat=True)
        for col in (2, 3):
            page.make_room(["-9,999,999.0"], col)
        page.section(say("Constants to try: the identities hold for any"))
        trials = draft.setting(page, page.labelled(list("abc"), 1), "trials", [3.0, 2.0, 10.0], theme.GENERAL)
        draft.trials = trials[0], trials[1], trials[2]
        # A mean that is far larger than the spread takes digits from every deviation.
        offsets = f"MAX(IF({rows.deviations}>0,ABS({rows.means})/{rows.deviations},0))"
        self._tolerance = page.labelled([say("Tolerance, as a share of the size of the terms")], 1)
        page.fill(self._tolerance, f"1E-9+1E-13*{offsets}", theme.TINY, array=True)
        page.sentence(
            say("For a matrix, a side shows its root sum of squares, and the difference is the largest of any entry.")
        )
        page.sentence(
            say("Where each variable or component is checked, the first to fail is shown, or else the first.")
        )
        self._top = page.row
        self._count = self._shown = 0

    def _allowance(self, identity: Identity) -> str:
        """A dash where the identity is not defined, and empty text, which fails, where the size of its terms is not."""
        formula = f'IFERROR({self._tolerance}*({identity.scale}),"")'
        return formula if identity.when is None else f"IF({identity.when},{formula},{DASH})"

    def compare_subjects(self, claims: list[list[Identity]]) -> None:
        """Work out each claim for all its subjects, in a row of each of four tables, and choose one to show."""
        if not claims:
            return
        say, page = self.draft.say, self.draft.working("Check working")
        labels = [say(claim[0].claim) for claim in claims]
        width = max(sum(len(identity.subject) for identity in claim) for claim in claims)

        def table(title: str, width: int) -> Ref:
            page.section(say(title))
            return page.labelled(labels, width)

        self._tables = [table(title, width) for title in ("Applied to", "Left side", "Right side", "Tolerance")]
        for row, claim in enumerate(claims):
            col = 0
            for identity in claim:
                names, left, right, allowed = (each.part(row, col, 1, len(identity.subject)) for each in self._tables)
                page.write(names, [name[:_LONGEST_SUBJECT] for name in identity.subject], theme.GENERAL)
                page.fill(allowed, self._allowance(identity), theme.TINY)
                page.fill(left, defined(str(identity.left)), _SIDE, each=identity.left_is_array)
                page.fill(right, defined(str(identity.right)), _SIDE)
                col += names.width
        name, first, second, limit = (each.each for each in self._tables)
        outcome = f"IF(IFERROR({limit}-ABS({first}-{second})>=0,FALSE),1,2)"
        outcomes = table("0 is not defined, 1 passes and 2 fails", width)
        page.fill(outcomes, f'IF(OR({name}="",{limit}={DASH}),0,{outcome})', theme.WHOLE)
        self._chosen = page.fill(table("Column", 1), f"MATCH(MAX({outcomes.down}),{outcomes.down},0)", theme.WHOLE)

    def add(self, title: str, claims: list[list[Identity]]) -> None:
        page, say = self.page, self.draft.say
        page.section(say(title))
        listed = [claim for claim in claims if _has_subjects(claim)]
        single = [identity for claim in claims if not _has_subjects(claim) for identity in claim]
        lines = page.labelled([say(each.claim) for each in [*(claim[0] for claim in listed), *single]], 6)
        if listed:
            self._show_chosen(lines.part(0, 0, len(listed), 6))
            page.make_room([f"{claim[0].subject[0][:_LONGEST_SUBJECT]}, …" for claim in listed], 1)
        for at, identity in enumerate(single, len(listed)):
            self._write(identity, lines.row(at))
        top = 0
        for of_matrices, run in groupby([False] * len(listed) + [identity.of_matrices for identity in single]):
            part = lines.part(top, 0, len(list(run)), 6)
            if not of_matrices:
                gap = defined(f"ABS({part.col(1).down}-{part.col(2).down})", f"{part.col(4).down}<>{DASH}")
                page.fill(part.col(3), gap, theme.TINY)
            top += part.height
        difference, allowed = lines.col(3).down, lines.col(4).down
        outcome = f"IF(IFERROR({allowed}-{difference}>=0,FALSE),{quoted(say('Pass'))},{quoted(say('FAIL'))})"
        page.fill(lines.col(5), f"IF({allowed}={DASH},{DASH},{outcome})", theme.GENERAL)
        self._count += lines.height

    def _show_chosen(self, lines: Ref) -> None:
        rows = [table.row(self._shown).down for table in self._tables]
        name, left, right, allowed = (f"INDEX({row},{self._chosen.row(self._shown).down})" for row in rows)
        self.page.fill(lines.col(0), f'{name}&IF(COUNTA({rows[0]})>1,", …","")', theme.GENERAL)
        for col, side in ((1, left), (2, right)):
            self.page.fill(lines.col(col), defined(side, f"{lines.col(4).down}<>{DASH}"), _SIDE)
        self.page.fill(lines.col(4), allowed, theme.TINY)
        self._shown += lines.height

    def _write(self, identity: Identity, line: Ref) -> None:
        page, subject = self.page, str(identity.subject)[:_LONGEST_SUBJECT]
        page.write(line[0], [subject], theme.GENERAL)
        page.make_room([subject], 1)
        page.fill(line[4], self._allowance(identity), theme.TINY, array=True)
        when, side = f"{line[4]}<>{DASH}", "SQRT(SUMSQ({}))" if identity.of_matrices else "{}"
        for cell, formula in ((line[1], identity.left), (line[2], identity.right)):
            page.fill(cell, defined(side.format(formula), when), _SIDE, array=True)
        if identity.of_matrices:
            page.fill(line[3], defined(f"MAX(ABS({identity.left}-({identity.right})))", when), theme.TINY, array=True)

    def finish(self) -> None:
        page, say = self.page, self.draft.say
        verdicts = page.at(self._top, 6, page.row - self._top)
        passes, undefined = (f"SUMPRODUCT(--({verdicts}={text}))" for text in (quoted(say("Pass")), DASH))
        failures = f"{self._count}-{passes}-{undefined}"
        page.fill(self.passed, f"IFERROR({failures}=0,FALSE)", theme.VERDICT._replace(align="right"))
        counts = {"passed": whole(passes), "failed": whole(failures), "undefined": whole(undefined)}
        tally = self.draft.live("Passed: {passed}. Failed: {failed}. Not defined: {undefined}.", **counts)
        page.fill(self._tally, tally.formula, theme.SENTENCE._replace(wrap=False))
        page.highlight(self.passed, f"NOT({self.passed})", theme.BAD)
        page.highlight(verdicts, f"{verdicts.each}={quoted(say('Pass'))}", theme.GOOD)
        page.highlight(verdicts, f"{verdicts.each}={quoted(say('FAIL'))}", theme.BAD)
        self.draft.names["Checks_Passed"] = self.passed
        self.draft.publish("checks", 0, passed=self.passed)
        self.draft.figures["checks"]["count"] = self._count
