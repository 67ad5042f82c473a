"""Time each function in a block of copies: python benchmarks/function_costs.py [--cells N] [NAME...]

Prints microseconds per cell, slowest first, on clean arguments and with 3% blanks, text and errors among them.
Arguments follow the declared kinds, so a function may be timed on values for which it gives an error.
"""

import argparse
import time

import numpy as np

import xlstat_py as xl
from xlstat_py.functions.declaring.parameters import KINDS
from xlstat_py.functions.declaring.registry import all_functions


def data_book(cells, dirty):
    """A has distinct fractions, B small whole numbers, C distinct dates, D text, and E to H more fractions."""
    rng = np.random.default_rng(0)
    columns = [rng.random(cells), rng.integers(1, 5, cells), rng.integers(40_000, 46_000, cells)]
    columns += [[f"item {n}" for n in rng.integers(0, 5_000, cells)], *rng.random((4, cells))]
    table = np.array(columns, object).T
    if dirty:
        spoiled = rng.random(table.shape) < 0.03
        table[spoiled] = rng.choice(np.array([None, "n/a", xl.ExcelError.NA], object), spoiled.sum())
    book = xl.Workbook(seed=0)
    book.add_sheet("S")
    book["A1"] = table
    return book


def formula(name, function):
    signature = function.signature
    count = next(count for count in range(256) if signature.accepts(count))
    has_values = any(parameter.kind.takes_value for parameter in signature.parameters(count))
    args = []
    for at, parameter in enumerate(signature.parameters(count)):
        if parameter.kind is KINDS["Lambda"]:
            args.append("LAMBDA(x,SUM(x))")
        elif parameter.kind is KINDS["str"]:
            args.append("D1")
        elif parameter.kind.takes_value or parameter.kind is KINDS["Lazy"]:
            is_date = "date" in parameter.name or "serial" in parameter.name
            args.append("C1" if is_date else "B1" if at or parameter.kind is KINDS["int"] else "A1")
        else:
            args.append("$E$1:$E$200" if has_values else ["E1:H1", "E2:H2"][at % 2])
    return f"={name}({','.join(args)})"


def cost(book, text, cells):
    """A function that would take more than a quarter of a second is timed on fewer cells."""
    each = 1
    # The first runs pay for imports, and show the size to take.
    for most in (8, 8, 2000, cells):
        count = min(most, int(0.25 / each) + 8)
        book[f"J1:J{cells}"] = None
        book[f"J1:J{count}"] = text
        start = time.perf_counter()
        book.calculate()
        each = (time.perf_counter() - start) / count
    return each * 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--cells", type=int, default=100_000)
    args = parser.parse_args()
    books, found = [data_book(args.cells, dirty) for dirty in (False, True)], []
    for name, function in all_functions().items():
        if name in args.names or (not args.names and name == function.names[0]) or (name, args.names) == ("POWER", []):
            text = formula(name, function)
            found.append((*[cost(book, text, args.cells) for book in books], text))
    print(f"{'clean':>8} {'dirty':>8}  formula")
    for clean, dirty, text in sorted(found, key=lambda row: -max(row[:2])):
        print(f"{clean:8.2f} {dirty:8.2f}  {text}")


if __name__ == "__main__":
    main()
