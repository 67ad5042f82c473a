"""Plant edits and slips in real workbooks, and time the review: python benchmarks/review_trials.py FOLDER [--speed]

`diff` has to name exactly the planted edits, alone and with inserted rows, and none in a recalculated or a respelled
copy. `audit` has to name the planted cell. --speed gives CPU time as a ratio to that of `recalc`, in one process.
"""

import argparse
import io
import random
import statistics
import tempfile
import time
import warnings
from collections import Counter
from contextlib import suppress
from pathlib import Path

import numpy as np

import xlstat_py as xl
from xlstat_py.api.workbook import workspace_of
from xlstat_py.model.blocks import Mode
from xlstat_py.syntax import tree
from xlstat_py.syntax.addresses import Rect, quote_sheet
from xlstat_py.syntax.spelling import displayed

EDITS = ["input", "formula", "formula to value", "value to formula", "number format", "name added", "sheet renamed"]
EDITS += ["sheet added", "rows inserted", "rows deleted", "columns inserted", "columns deleted"]
SLIPS = ["typed number", "broken pattern", "short range"]


class Unsuited(Exception):
    """The workbook has no place for this kind of edit."""


def choice(rng, items):
    if not len(items):
        raise Unsuited
    return items[rng.randrange(len(items))]


def plain_blocks(book):
    return [block for block in workspace_of(book).model.blocks.values() if block.mode is Mode.PLAIN]


def filled_cell(book, rng, formula, sheets=None):
    """A number that is typed, or the result of a plain formula."""
    model = workspace_of(book).model
    plain = [block.number for block in plain_blocks(book)] if formula else [0]
    found = {
        s: (np.isin(s.store.owners, plain) & ~np.isnan(s.store.stored)).nonzero()[0] for s in sheets or model.sheets
    }
    sheet = choice(rng, [sheet for sheet, cells in found.items() if len(cells)])
    return sheet, *sheet.store.position(int(choice(rng, found[sheet])))


def plant_edit(book, kind, rng, sheets=None):
    """Returns the cell that `diff` should give. For lines it is only their sheet and their count."""
    if kind in ("name added", "sheet added"):
        book.add_sheet("Planted") if kind == "sheet added" else book.define_name("Planted", "=1.5")
        return "Planted"
    sheet, row, col = filled_cell(book, rng, kind.startswith("formula"), sheets)
    cell = sheet.label(Rect.cell(row, col))
    if kind == "sheet renamed":
        book.rename_sheet(sheet.name, "Renamed one")
        return "Renamed one"
    if kind.startswith(("rows", "columns")):
        count, (lines, verb) = rng.randint(1, 3), kind.split()
        # Empty lines past the last filled one go without a trace.
        count = min(count, sheet.used_rect().bottom - row if lines == "rows" else sheet.used_rect().right - col)
        span = f"{row + 1}:{row + count}" if lines == "rows" else str(Rect(0, col, 1, col + count)).replace("1", "")
        span += f":{span}" * (":" not in span)
        getattr(book, f"{verb[:6]}_{lines}")(f"{quote_sheet(sheet.name)}!{span}")
        return f"{quote_sheet(sheet.name)}!{span}"
    if kind == "number format":
        book.format(cell, number='0.0000" x"')
    else:
        number = sheet.store.stored.item(sheet.store.address(row, col))
        edited = {"input": number * 1.1 + 1, "formula to value": number, "value to formula": f"={number}+1"}
        book[cell] = edited.get(kind, f"{book.formula(cell)}+1")
    return cell


def named(kind, cell):
    """Amid equal or empty lines, no one can tell which of them is the new one."""
    if not kind.startswith(("rows", "columns")):
        return kind, cell
    sheet, _, span = cell.rpartition("!")
    first, last = (
        int(end) if end.isdigit() else sum(26**at * (ord(c) - 64) for at, c in enumerate(end[::-1]))
        for end in span.split(":")
    )
    return kind, sheet, last - first


def diff_trial(old, kind, with_rows, rng):
    new, planted, sheets = old.copy(), [], None
    if with_rows:
        planted.append(("rows inserted", plant_edit(new, "rows inserted", rng)))
        sheets = [s for s in workspace_of(new).model.sheets if planted[0][1].startswith(f"{quote_sheet(s.name)}!")]
    planted.append((kind, plant_edit(new, kind, rng, sheets)))
    if with_rows and kind == "sheet renamed":
        planted[0] = "rows inserted", f"'Renamed one'!{planted[0][1].rpartition('!')[2]}"
    found = [change[:2] for change in xl.diff(old, new.to_bytes()).changes]
    return Counter(named(*each) for each in found) == Counter(named(*each) for each in planted), (planted, found[:4])


def respelled(path):
    """openpyxl writes its own XML, with no stored results."""
    import openpyxl

    try:
        openpyxl.load_workbook(path).save(data := io.BytesIO())
    except Exception as error:
        raise Unsuited from error
    return data.getvalue()


def plant_slip(book, kind, rng):
    """A number or another formula between copies, in a run of four or more; or a total that loses its last number."""
    if kind == "short range":
        totals = []
        for block in plain_blocks(book):
            call, (row, col) = block.shape.tree, block.rect[:2]
            if (
                type(call) is tree.Call
                and call.name in ("SUM", "AVERAGE")
                and [type(a) for a in call.args] == [tree.Reference]
            ):
                for _, sheet, rect in workspace_of(book).calculator.evaluator.inputs(block, Rect.cell(row, col)):
                    last = sheet.store.stored[sheet.store.address(rect.bottom - 1, rect.right - 1)]
                    if min(rect.shape) == 1 and 4 <= rect.size < 10_000 and not np.isnan(last):
                        shorter = rect._replace(
                            **{"bottom": rect.bottom - 1} if rect.shape[1] == 1 else {"right": rect.right - 1}
                        )
                        where = shorter if sheet is block.sheet else sheet.label(shorter)
                        totals.append((block.sheet.label(Rect.cell(row, col)), f"={call.name}({where})"))
        cell, content = choice(rng, totals)
    else:
        block = choice(rng, [block for block in plain_blocks(book) if max(block.rect.shape) >= 4 and block.shape.slots])
        (top, left, bottom, right), (height, width) = block.rect, block.rect.shape
        row, col = (
            rng.randrange(top + (height >= width), bottom - (height >= width)),
            rng.randrange(left + (height < width), right - (height < width)),
        )
        cell, number = (
            block.sheet.label(Rect.cell(row, col)),
            block.sheet.store.stored[block.sheet.store.address(row, col)],
        )
        params = list(block.params)
        params[rng.randrange(len(params))] += 1
        odd = displayed(block.shape.render(tuple(params), row, col))
        content = odd if kind == "broken pattern" else 1.0 if np.isnan(number) else float(number)
    book[cell] = content
    return cell


def audit_trial(old, kind, rng):
    new = old.copy()
    cell = plant_slip(new, kind, rng)
    return cell in [finding.cell for finding in xl.audit(new.to_bytes()).findings], (cell, new.formula(cell))


def trials(path, rng, edits=EDITS, respell=True):
    """For each trial: its family, its kind, whether it passed, and what was planted and found."""
    old = xl.load(path)
    for family, copy in [("recalculated", old.copy().to_bytes), ("respelled", lambda: respelled(path))][: 1 + respell]:
        with suppress(Unsuited):
            changes = xl.diff(old, copy()).changes
            yield family, "no edit", not changes, [change[:4] for change in changes[:3]]
    plans = [("diff", kind, False) for kind in edits]
    plans += [("diff with rows", kind, True) for kind in edits if not kind.startswith("rows")]
    for family, kind, with_rows in plans + [("audit", kind, False) for kind in SLIPS]:
        try:
            yield (
                family,
                kind,
                *(audit_trial(old, kind, rng) if family == "audit" else diff_trial(old, kind, with_rows, rng)),
            )
        except (Unsuited, xl.InputError):
            continue


def cpu_seconds(work):
    start = time.process_time()
    work()
    return time.process_time() - start


def speed(name, paths):
    """The newer workbook of each comparison has another input."""
    times = Counter()
    for path in paths:
        book = xl.load(path)
        try:
            plant_edit(book, "input", random.Random(1))
        except (Unsuited, xl.InputError):
            continue
        edited = book.to_bytes()
        times["recalc"] += cpu_seconds(lambda: xl.load(path).to_bytes())  # noqa: B023
        times["diff"] += cpu_seconds(lambda: xl.diff(path, edited))  # noqa: B023
        times["audit"] += cpu_seconds(lambda: xl.audit(path))  # noqa: B023
    diff, audit = (times[job] / times["recalc"] for job in ("diff", "audit"))
    print(f"{name}: diff {diff:.2f} (target 2.5), audit {audit:.2f} (target 1.5)", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--largest", type=int, default=10**9, help="pass over files of more bytes")
    parser.add_argument("--edits", type=int, default=len(EDITS), help="kinds of edit to draw for each workbook")
    parser.add_argument("--speed", action="store_true")
    parser.add_argument("--scale", type=float, default=1.0, help="of the generated workbooks")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    paths = [path for path in sorted(options.folder.rglob("*.xls[xm]")) if path.stat().st_size <= options.largest]
    if options.speed:
        import workloads

        with tempfile.TemporaryDirectory() as folder:
            for name in ("stats", "scattered"):
                speed(name, [workloads.write(name, folder, options.scale)[0]])
        return speed(options.folder.name, paths)
    passed, tried, counts = Counter(), Counter(), []
    for path in paths:
        rng = random.Random(f"{options.seed} {path.name}")
        counts.append(len(xl.audit(path).findings))
        for family, kind, ok, details in trials(path, rng, rng.sample(EDITS, options.edits)):
            key = f"{family}: {kind}" if family == "audit" else family
            passed[key], tried[key] = passed[key] + ok, tried[key] + 1
            if not ok:
                print(f"missed in {path.name}: {family}, {kind}: {details}"[:420], flush=True)
    for key in sorted(tried):
        print(f"{key}: {passed[key]} of {tried[key]}")
    print(
        f"{len(paths)} untouched workbooks: a median of {statistics.median(counts)} findings, and {sum(counts)} in all"
    )


if __name__ == "__main__":
    main()
