"""Changes to what is around the cells: sheets, lines, names, tables and number formats."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from ...api.overview import WHOLE_SHEET
from ...engine.compiling.mentions import mentions
from ...model.document.trees import is_on
from ...model.grids import Area
from ...model.runs import Numbering
from ...model.sheet import Sheet
from ...syntax.addresses import MAX_COLS, column_letters, quote_sheet
from ...syntax.parser import parse_stored
from ...syntax.spelling import displayed
from ...values.cells import Ints, is_blank
from ...values.distinct import expanded, factorize
from ...values.phrases import counted, listed
from ..atlas import boxes_of
from ..changes import Edit
from ..reach import Source
from ..survey import Survey
from .alignment import lines_after, reversed_moves
from .cells import MOST_LISTED, Cellwise, Traced

_LINES = "rows", "columns"


def _lines(sheet: Sheet, axis: int, start: int, end: int) -> str:
    first, last = (column_letters(line) if axis else line + 1 for line in (start, end - 1))
    return f"{quote_sheet(sheet.name)}!{first}:{last}"


def _holding(survey: Survey, area: Area) -> str | None:
    count = int(np.count_nonzero(~is_blank(survey.atlas.values[survey.atlas.cells_in(boxes_of([area]))[1]])))
    return counted(count, "filled cell") if count else None


def sheets(both: Cellwise) -> Iterator[Traced]:
    old, new, pairs = both.old.book, both.new.book, both.pairs
    for sheet in old.sheets:
        if sheet not in pairs:
            area = Area(sheet, WHOLE_SHEET)
            yield Traced(Edit("sheet deleted", sheet.name, _holding(both.old, area)), Source(boxes_of([area])), True)
            continue
        other = pairs[sheet].new
        if sheet.name != other.name:
            yield Traced(Edit("sheet renamed", other.name, sheet.name, other.name))
        if old.is_visible(sheet) != new.is_visible(other):
            yield Traced(Edit("sheet hidden" if old.is_visible(sheet) else "sheet unhidden", other.name))
    kept = [pairs[sheet].new for sheet in old.sheets if sheet in pairs]
    for sheet in new.sheets:
        if sheet not in kept:
            area = Area(sheet, WHOLE_SHEET)
            yield Traced(Edit("sheet added", sheet.name, None, _holding(both.new, area)), Source(boxes_of([area])))
    if (order := [sheet for sheet in new.sheets if sheet in kept]) != kept:
        first = next(sheet for sheet, was in zip(order, kept, strict=True) if sheet is not was)
        yield Traced(Edit("sheet order", first.name, *[listed([s.name for s in side]) for side in (kept, order)]))  # type: ignore[arg-type]


def moved_lines(both: Cellwise) -> Iterator[Traced]:
    for pair in both.pairs.values():
        for axis, moves in enumerate(pair.moves):
            for move, back in zip(moves, reversed_moves(moves), strict=True):
                cell = _lines(pair.new, axis, back.at, back.at + abs(move.by))
                if move.by > 0:
                    area = Area(pair.new, back.zone)
                    edit = Edit(f"{_LINES[axis]} inserted", cell, None, _holding(both.new, area))
                else:
                    area = Area(pair.old, move.zone)
                    was = [_lines(pair.old, axis, move.at, move.resumes), _holding(both.old, area)]
                    edit = Edit(f"{_LINES[axis]} deleted", cell, ", ".join(filter(None, was)))
                # An empty line that is inserted feeds no formula.
                yield Traced(edit, Source(boxes_of([area])) if edit.old or edit.new else None, move.by < 0)


def _hidden(sheet: Sheet, axis: int) -> Ints:
    if not axis:
        return np.array(sheet.hidden_rows, np.int64)
    columns = sheet.formats.columns
    spans = [span[:2] for span in columns.runs.spans(0, MAX_COLS) if is_on(columns.of_kind(span[2]), "hidden")]
    return expanded(*np.array(spans, np.int64).reshape(-1, 2).T)


def hidden_lines(both: Cellwise) -> Iterator[Traced]:
    """Of the lines that both sheets have, as far as they are filled."""
    for pair in both.pairs.values():
        for axis, moves in enumerate(pair.moves):
            before, after = lines_after(moves, _hidden(pair.old, axis)), _hidden(pair.new, axis)
            if np.array_equal(before, after):
                continue
            after, used = after[lines_after(reversed_moves(moves), after) >= 0], pair.new.used_rect()
            for verb, lines in (("hidden", np.setdiff1d(after, before)), ("unhidden", np.setdiff1d(before, after))):
                lines = lines[(lines >= 0) & (lines < (used[axis + 2] if used else 0))]
                for run in np.split(lines, (np.diff(lines) > 1).nonzero()[0] + 1) if len(lines) else ():
                    start, end = run.item(0), run.item(-1) + 1
                    # SUBTOTAL can pass over hidden rows.
                    rows = Source(boxes_of([Area(pair.new, WHOLE_SHEET._replace(top=start, bottom=end))]))
                    matters = not axis and both.new.calls.keys() & {"SUBTOTAL", "AGGREGATE"}
                    yield Traced(
                        Edit(f"{_LINES[axis]} {verb}", _lines(pair.new, axis, start, end)), rows if matters else None
                    )


def _users(survey: Survey, uses: Callable[[int], bool]) -> Source:
    reads = survey.reads
    return Source(
        reads.homes[:, np.array([uses(at) for at in range(len(reads.examples))], np.bool_)[reads.programs]], True
    )


def names(both: Cellwise) -> Iterator[Traced]:
    """Hidden names are a program's own, such as a filter's range."""
    new, pairs, form = both.new.book, both.pairs, both.likeness.form
    old = {
        (owner and pairs[owner].new, key): (owner, name)
        for (owner, key), name in both.old.book.names.items()
        if owner is None or owner in pairs
    }
    kept, used = {None, *[pair.new for pair in pairs.values()]}, list[set[str]]()
    for key in old | new.names:
        (owner, before), after = old.get(key, (None, None)), new.names.get(key)
        name = after or before
        if name is None or name.hidden or key[1] == "_filterdatabase" or key[0] not in kept:
            continue
        if before and after:
            if before.formula == after.formula and not both.follower.changes:
                continue
            # Programs differ in whether the rows or the columns come first.
            if key[1] == "print_titles" and sorted(before.formula.split(",")) == sorted(after.formula.split(",")):
                continue
            (shape, params), other = both.follower.name(before.formula, owner), parse_stored(after.formula)
            if (form(shape), params) == (form(other), other.params_at(0, 0)):
                continue
        used = used or [mentions(new, block.shape, block.sheet) for block in both.new.reads.examples]
        kind = "name" if before and after else "name added" if after else "name deleted"
        cell = f"{quote_sheet(key[0].name)}!{name.name}" if key[0] else name.name
        edit = Edit(kind, cell, before and displayed(before.formula), after and displayed(after.formula))
        yield Traced(edit, _users(both.new, lambda at: key[1] in used[at]))  # noqa: B023 - it is called at once


def tables(both: Cellwise) -> Iterator[Traced]:
    old, new = both.old.book.tables, both.new.book.tables
    for key in old | new:
        before, after = old.get(key), new.get(key)
        pair = both.pairs.get(before.sheet) if before else None
        moved = pair.rect(before.rect) if before and pair else None
        if (before and after and pair and (pair.new, moved, *before[3:5]) == after[1:5]) or not (
            after or (pair and moved)
        ):
            continue
        area = Area(after.sheet, after.rect) if after else Area(pair.new, moved)  # type: ignore[union-attr, arg-type]
        kind = "table" if before and after else "table added" if after else "table deleted"
        edit = Edit(kind, str(area), *[table and f"{table.name} in {table.rect}" for table in (before, after)])  # type: ignore[arg-type]
        examples = both.new.reads.examples
        yield Traced(edit, _users(both.new, lambda at: key in examples[at].shape.text.lower()))  # noqa: B023


def settings(both: Cellwise) -> Iterator[Traced]:
    """Those that results depend on."""
    sides = [
        {
            "iteration": "{} rounds, to {}".format(*book.iteration) if book.iteration else "off",
            "precision as displayed": "on" if book.precision_as_displayed else "off",
            "date system": "1904" if book.environment.date1904 else "1900",
        }
        for book in (both.old.book, both.new.book)
    ]
    for name, before in sides[0].items():
        if before != sides[1][name]:
            yield Traced(Edit("setting", both.new.book.sheets[0].name, before, sides[1][name], label=name))


def number_formats(both: Cellwise) -> Iterator[Traced]:
    """Of the cells that are filled on both sides."""
    atlases, known = (both.old.atlas, both.new.atlas), Numbering[str]()
    for pair in both.pairs.values():
        start, end = atlases[1].starts[pair.new.position :][:2]
        cells = (~is_blank(atlases[1].values[start:end]) & (both.origins[start:end] > 0)).nonzero()[0] + start
        cells = cells[~is_blank(both.old_values[both.origins[cells]])]
        sides = []
        for sheet, atlas, at in zip(pair[:2], atlases, (both.origins[cells], cells), strict=True):
            codes, indexes = sheet.number_formats(*atlas.places(at)[1:])
            sides.append((codes, indexes, np.array([known.number(_plain(code)) for code in codes], np.int64)[indexes]))
        differing = (sides[0][2] != sides[1][2]).nonzero()[0]
        boxes, firsts = atlases[1].rectangles(cells[differing], factorize([s[2][differing] for s in sides])[1])
        both.left_out += max(0, len(firsts) - MOST_LISTED)
        for box, at in zip(boxes.T[:MOST_LISTED], differing[firsts].tolist(), strict=False):
            area = atlases[1].area(box)
            yield Traced(Edit("number format", str(area), *[s[0][s[1][at]] for s in sides], area.size))  # type: ignore[call-arg]


def _plain(code: str) -> str:
    """Programs differ in what they quote and escape."""
    return code.replace("\\", "").replace('"', "").lower()
