"""What must hold for any edits."""

import random
import warnings
from contextlib import suppress
from datetime import datetime

import pytest
from lxml import etree

import xlstat_py as xl
from tests.editing.samples import everything
from tests.packages import unzipped
from tests.support import SHARED, audit_findings, book_with, needs_shared
from xlstat_py.syntax.addresses import column_letters

WORKING = sorted([*SHARED.glob("oracle/real/*.xls[xm]"), *SHARED.glob("wider/*.xls[xm]")])


def lines(rng, sheet, axis, reach=12):
    first = rng.randrange(reach)
    last = first + rng.randrange(3)
    return f"'{sheet}'!" + (
        f"{column_letters(first)}:{column_letters(last)}" if axis == "columns" else f"{first + 1}:{last + 1}"
    )


def random_edit(rng, book):
    sheet, axis = rng.choice(book.sheet_names), rng.choice(["rows", "columns"])
    cell = f"'{sheet}'!{rng.choice('ABCDE')}{rng.randint(1, 9)}"
    block = rng.choice([*book.tables, "Quantities", f"'{sheet}'!A2:C{rng.randint(2, 5)}"])
    data = [[rng.randrange(9)] for _ in range(rng.randrange(5))]
    name, args = rng.choice(
        [
            *[(f"{verb}_{axis}", [lines(rng, sheet, axis)]) for verb in ("insert", "insert", "delete")],
            ("set", [cell, rng.choice([7, "text", None, [[1, 2], [3, 4]], "=SEQUENCE(2,2)", "=SUM(F1:G20)"])]),
            (rng.choice(["replace", "append"]), [block, data]),
            (rng.choice(["rename_sheet", "copy_sheet"]), [sheet, f"Sheet {rng.randrange(99)}"]),
            rng.choice([("delete_sheet", [sheet]), ("calculate", []), ("calculate", [])]),
        ]
    )
    with suppress(xl.InputError):
        getattr(book, name)(*args)


def contents(book):
    return book.formulas(), book.names, book.tables, [book.text(f"'{name}'!") for name in book.sheet_names]


@pytest.mark.filterwarnings("ignore::xlstat_py.UncalculatedWarning")
@pytest.mark.parametrize("seed", range(60))
def test_any_edits_equal_a_fresh_load_of_the_saved_file(seed):
    rng, book = random.Random(seed), everything()
    for _ in range(12):
        random_edit(rng, book)
    assert contents(xl.load(data := book.to_bytes())) == contents(book)
    if seed % 10 == 0:
        assert {text for _, text in audit_findings(data)} <= {
            text for _, text in audit_findings(everything().to_bytes())
        }


def reference(rng):
    def corner():
        return f"{rng.choice(['', '$'])}{rng.choice('ABCDEF')}{rng.choice(['', '$'])}{rng.randint(1, 14)}"

    return rng.choice(["S!", ""]) + rng.choice([corner(), f"{corner()}:{corner()}"])


@pytest.mark.parametrize("seed", range(60))
def test_a_block_follows_as_its_cells_would_one_by_one(seed):
    rng, whole, single = random.Random(seed), book_with(), book_with()
    for book in (whole, single):
        book.add_sheet("T")
    whole[f"{rng.choice('ST')}!C3:E12"] = f"=COUNT({reference(rng)},{reference(rng)})"
    for cell, formula in whole.formulas().items():
        single[cell] = formula
    for _ in range(3):
        edit, axis = rng.choice(["insert", "delete"]), rng.choice(["rows", "columns"])
        place = lines(rng, "S", axis)
        for book in (whole, single):
            getattr(book, f"{edit}_{axis}")(place)
        assert whole.formulas() == single.formulas()


def attached(data):
    """Each part but the cells and the bookkeeping, in a form that does not depend on how it is spelled."""
    found = {}
    for name, content in unzipped(data).items():
        if name.endswith(".xml") and not any(
            word in name for word in ("Content_Types", "calcChain", "volatile", "shared")
        ):
            root = etree.fromstring(content)
            etree.strip_elements(root, "{*}sheetData", "{*}dimension", "{*}cols", "{*}numCache", "{*}strCache")
            found[name] = [(each.tag, dict(each.attrib), (each.text or "").strip()) for each in root.iter("{*}*")]
    return found


def assert_restored(path, seed=1):
    rng, (book, edited) = random.Random(seed), [xl.load(path, seed=1, now=datetime(2027, 1, 2)) for _ in range(2)]
    done = []
    for axis in ("rows", "columns") * 2:
        place = lines(rng, rng.choice(book.sheet_names).replace("'", "''"), axis, 30)
        with suppress(xl.InputError):
            getattr(edited, f"insert_{axis}")(place)
            done.append((axis, place))
    for axis, place in reversed(done):
        getattr(edited, f"delete_{axis}")(place)
    with warnings.catch_warnings(action="ignore"):
        assert contents(edited) == contents(book)
        assert attached(edited.to_bytes()) == attached(book.to_bytes())
    return len(done)


@needs_shared
@pytest.mark.parametrize("path", [path for path in WORKING if path.stat().st_size < 100_000][::3], ids=lambda p: p.stem)
def test_deleting_what_was_inserted_restores_a_real_workbook(path):
    assert assert_restored(path)
