"""A column of groups in formulas: its levels, and each row's level as a number."""

from __future__ import annotations

import numpy as np

from ..tables import Column, Kind, Note
from ..values.phrases import listed, quoted
from .draft import Identity
from .layout import theme
from .levels import levels_of
from .source import Source, Variable


class Categories:
    """Levels that `follow` the data are found by formulas, with room for one more. Others are those of today.

    Texts are compared by EXACT, since MATCH and COUNTIF would take a label such as `<5` or `A*` for a pattern.
    """

    def __init__(self, source: Source, column: Column, *, follow: bool) -> None:
        self.source, self.name, self.levels, draft = source, column.name, levels_of(column), source.draft
        self.count, say = len(self.levels.values), draft.say
        self.slots, self.longest = self.count + follow, max(self.levels.names, key=len)
        self.style = theme.DATE_LABEL if column.kind is Kind.DATES else theme.LABEL
        if Categories not in draft.shared:
            draft.shared[Categories] = draft.working("Levels")
        page = draft.shared[Categories]
        page.section(column.name)
        page.header(say("Level"), [say("Number"), say("Key"), say("First row")])
        table = page.take(self.slots, 4, 0)
        self.labels, self.numbers, keys, firsts = map(table.col, range(4))
        page.write(self.numbers, np.arange(1.0, self.slots + 1).tolist(), theme.WHOLE)

        is_numeric = column.kind is Kind.NUMBERS
        cells = source.readable([column])[0].cells if is_numeric else source.place.cells(column)
        key = f'LOWER(TRIM({cells.down}&""))'
        gaps = ",".join(f"EXACT({key},{quoted(marker)})" for marker in sorted({"na", "n/a", *self.levels.markers}))
        is_gap = f"ISTEXT({cells.down})" if is_numeric else f"OR({gaps})"
        own = source.derived(column.name, f'IFERROR(IF({is_gap},"",{key}),"")')
        if follow:
            for at in range(self.slots):
                unseen = "".join(f"*(1-EXACT({own},{keys[earlier]}))" for earlier in range(at))
                page.fill(firsts[at], f'IFERROR(MATCH(1,1*({own}<>""){unseen},0),0)', theme.WHOLE, array=True)
                page.fill(keys[at], f'IF({firsts[at]}>0,INDEX({own},{firsts[at]}),"")', theme.GENERAL)
            label = f"INDEX({cells},{firsts.down})"
            page.fill(self.labels, f'IF({firsts.down}>0,IF(ISTEXT({label}),TRIM({label}),{label}),"")', self.style)
        else:
            page.write(self.labels, self.levels.values, self.style)
            page.fill(keys, f'LOWER(TRIM({self.labels.down}&""))', theme.GENERAL)
        self._keys = keys
        self.codes = source.derived(say("Number"), f'IF({own.down}="","",{self.code_of(own.down)})')
        """Empty text for a row without a level, and 0 for a level that there is no room for."""
        strays = page.line(say("Rows of other levels"), f"COUNTIF({self.codes},0)", theme.WHOLE)
        template = "{name} has new levels, whose rows are left out. Run the report again."
        draft.warn(template, f"{strays}>0", name=column.name)
        draft.check([Identity("Every level has its place in the report", strays, 0, 0, column.name)])
        self._note()

    def _note(self) -> None:
        draft, levels, notes = self.source.draft, self.levels, []
        if missing := int(np.sum(levels.codes == 0)):
            template = "Rows without a value of {name}, left out where it is used: {count}."
            if levels.markers:
                template = "Rows without a value of {name} (blank or {markers}), left out where it is used: {count}."
            notes.append(Note(template, name=self.name, count=missing, markers=listed(levels.markers)))
        if levels.lookalikes:
            template = "These levels of {name} look alike, but count as different until they are retyped: {levels}."
            notes.append(Note(template, name=self.name, levels=listed(levels.lookalikes)))
        draft.notes += [note for note in notes if str(note) not in map(str, draft.notes)]

    def code_of(self, key: str) -> str:
        return f"SUMPRODUCT(EXACT({key},{self._keys})*{self.numbers})"

    def indicator(self, level: int, name: str) -> Variable:
        """1 in the rows of a level, which is counted from 0, and 0 in those of the others."""
        code, codes = self.codes.down, self.levels.codes
        cells = self.source.derived(name, f'IF(N({code})>0,IF({code}={level + 1},1,0),"")')
        return Variable(name, cells, np.where(codes > 0, codes == level + 1, np.nan))
