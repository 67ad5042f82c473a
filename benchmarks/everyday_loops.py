"""Loops that people write around the Python API."""

import io
import random

import workloads
from everyday_book import Book
from everyday_columns import WORKLOADS

API = {}


def api(f):
    """Each returns the loop to time."""
    API[f.__name__] = f
    return f


def loaded(xl, name, scale):
    book = Book()
    (WORKLOADS.get(name) or workloads.WORKLOADS[name])(book, random.Random(1), scale)
    book.save(data := io.BytesIO())
    return xl.load(data.getvalue())


def fresh(xl):
    book = xl.Workbook()
    book.add_sheet("S")
    return book


@api
def set_new_cells(xl, scale):
    book = fresh(xl)
    return lambda: (
        [book.set(f"S!{'ABCDE'[i % 5]}{i // 5 + 1}", i) for i in range(int(10_000 * scale))],
        book.to_bytes(),
    )


@api
def set_formulas(xl, scale):
    book = fresh(xl)
    return lambda: (
        [(book.set(f"S!A{r}", r), book.set(f"S!B{r}", f"=A{r}*2+B{r - 1}")) for r in range(2, int(1_000 * scale))],
        book.to_bytes(),
    )


@api
def set_formula_and_read(xl, scale):
    book = fresh(xl)
    return lambda: [(book.set(f"S!B{r}", f"=B{r - 1}+2"), book[f"S!B{r}"]) for r in range(2, int(1_000 * scale))]


@api
def set_inputs(xl, scale):
    book = loaded(xl, "ledger", 0.01 * scale)
    book.calculate()
    return lambda: ([book.set(f"Orders!D{r}", 7) for r in range(2, int(1_000 * scale))], book.calculate())


@api
def overwrite_formulas(xl, scale):
    book = loaded(xl, "ledger", 0.02 * scale)
    book.calculate()
    return lambda: ([book.set(f"Orders!E{2 * r}", 7) for r in range(1, int(1_000 * scale))], book.calculate())


@api
def read_cells(xl, scale):
    book = loaded(xl, "ledger", 0.01 * scale)
    return lambda: [book[f"Orders!{c}{r}"] for r in range(2, int(1_000 * scale)) for c in "EGJ"]


@api
def read_recurrence(xl, scale):
    book = loaded(xl, "recurrence", 0.01 * scale)
    return lambda: [book[f"Account!F{r}"] for r in range(2, int(1_000 * scale))]


@api
def add_sheets(xl, scale):
    book = fresh(xl)

    def loop():
        for s in range(int(50 * scale)):
            book.add_sheet(f"Wk_{s}")
            book[f"Wk_{s}!A1"] = [[r] for r in range(30)]
            book[f"Wk_{s}!B1:B30"] = "=A1*2"
            book[f"Wk_{s}!B30"]
        book.to_bytes()

    return loop


@api
def define_names(xl, scale):
    book = loaded(xl, "many_names", scale)
    return lambda: ([book.define_name(f"new_{r}", f"=S!$B${r}") for r in range(1, int(500 * scale))], book.calculate())


@api
def read_with_spills(xl, scale):
    """Append a row and read one cell, in a workbook with INDIRECT and OFFSET columns elsewhere."""
    book = loaded(xl, "offset_window", scale / 10)
    book.add_sheet("In")
    book["In!B1"] = "=A1*2"
    book.calculate()
    return lambda: [(book.set("In!A1", r), book["In!B1"]) for r in range(1000)]


@api
def type_lookups(xl, scale):
    """Write one XLOOKUP to each row, as an openpyxl user would, and save."""
    book, n = fresh(xl), int(1_000 * scale)
    book["S!A1"] = [[r, r * 2.5] for r in range(n)]
    return lambda: ([book.set(f"S!C{r}", f"=XLOOKUP(A{r},A:A,B:B)") for r in range(1, n + 1)], book.to_bytes())


@api
def type_running(xl, scale):
    """The same with a running total, on a workbook that has been calculated."""
    book, n = fresh(xl), int(1_000 * scale)
    book["S!D1"] = "=1"
    book.calculate()
    return lambda: (
        [book.set(f"S!A{r}", [[r, f"=SUM(A$1:A{r})", f"=A{r}/SUM(A:A)"]]) for r in range(1, n + 1)],
        book.to_bytes(),
    )


@api
def reset_inputs_scattered(xl, scale):
    book = loaded(xl, "scattered", 0.2 * scale)
    book.calculate()
    return lambda: ([book.set(f"Calc!A{r}", 7) for r in range(int(1_000 * scale), 1, -1)], book.calculate())
