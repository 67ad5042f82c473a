"""The sheet that shows both sides of each identity, under one verdict."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain
from typing import TypedDict

from ..values.phrases import quoted
from .draft import Identity
from .layout import theme
from .layout.formulas import DASH, defined
from .layout.wording import whole
from .rows import Rows


class Figures(TypedDict, total=False):
    passed: bool
    count: int


_LONGEST_SUBJECT = 26
_SIDE = theme.number("0.000")


def write_checks(rows: Rows) -> None:
    checks = _Checks(rows)
    for heading, given in rows.draft.contributions.items():
        if given.identities:
            checks.add(heading, chain.from_iterable(given.identities))
    checks.finish()


class _Checks:
    def __init__(self, rows: Rows) -> None:
        draft = self.draft = rows.draft
        say = draft.say
        page = self.page = draft.page("Checks", "Checks of the method's identities")
        self.passed, self._tally = page.labelled([say("The arithmetic checks out")], 1), page.take(1, 1, 0)
        titles = ["Applied to", "Left side", "Right side", "Difference", "Tolerance", "Verdict"]
        page.header(say("Identity"), [say(title) for title in titles])
        page.freeze(repeat=True)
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
        self._top = page.row
        self._count = 0

    def add(self, title: str, identities: Iterable[Identity]) -> None:
        """Those with the same claim are listed together."""
        self.page.section(self.draft.say(title))
        by_claim: dict[str, list[Identity]] = {}
        for identity in identities:
            by_claim.setdefault(identity.claim, []).append(identity)
        for identity in chain.from_iterable(by_claim.values()):
            self._write(identity)

    def _write(self, identity: Identity) -> None:
        page, say, when = self.page, self.draft.say, identity.when
        line = page.labelled([say(identity.claim)], 6)
        subject, left, right, difference, tolerance, verdict = (line[at] for at in range(6))
        page.write(subject, [identity.subject[:_LONGEST_SUBJECT] or None], theme.GENERAL)
        page.make_room([identity.subject[:_LONGEST_SUBJECT]], 1)
        side, gap = "{}", f"ABS({left}-{right})"
        if identity.of_matrices:
            side, gap = "SQRT(SUMSQ({}))", f"MAX(ABS({identity.left}-({identity.right})))"
        for cell, formula, style in [
            (left, side.format(identity.left), _SIDE),
            (right, side.format(identity.right), _SIDE),
            (difference, gap, theme.TINY),
            (tolerance, f"{self._tolerance}*({identity.scale})", theme.TINY),
        ]:
            page.fill(cell, defined(formula, when), style, array=True)
        holds = f"IFERROR({tolerance}-{difference}>=0,FALSE)"
        outcome = f"IF({holds},{quoted(say('Pass'))},{quoted(say('FAIL'))})"
        page.fill(verdict, outcome if when is None else f"IF({when},{outcome},{DASH})", theme.GENERAL)
        self._count += 1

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
