"""Time the Python API on a small and a large input: python benchmarks/api_speed.py

The sweep is also run as a loop in IronCalc, on fewer scenarios, and the two are compared per scenario.
"""

import tempfile
import time
from pathlib import Path

import ironcalc
import numpy as np
import workloads

import xlstat_py as xl

LOAN = Path(__file__).resolve().parents[1] / "workbooks" / "loan.xlsx"


def timed(label, work, repeats=1):
    start = time.perf_counter()
    for _ in range(repeats):
        result = work()
    seconds = (time.perf_counter() - start) / repeats
    print(f"{label:<58}{seconds * 1000:12.2f} ms", flush=True)
    return result, seconds


def statistics_workbook(name, folder):
    source, formulas = workloads.write(name, folder)
    print(f"\n{name}, {formulas:,} formulas")
    fresh, rows = Path(folder) / "fresh.xlsx", formulas // 11 - 31
    timed("load, calculate and save", lambda: xl.load(source).save(fresh))
    timed("check", lambda: xl.check(fresh))
    book = xl.load(fresh)
    book["Summary!M1"], book["Summary!M2"], book["Summary!M3"] = 1, "=M1*A1", "=M2+B2"
    book.calculate()
    inputs = iter(range(2, 10**6))

    def set_and_read():
        book["Summary!M1"] = next(inputs)
        return book["Summary!M3"]

    timed("the first change, which indexes the dependents", set_and_read)
    timed("set one input and read a short chain", set_and_read, 200)
    values, _ = timed("read 10 columns as an array", lambda: book.array(f"Data!A2:J{rows}"))
    timed("read them as lists", lambda: book[f"Data!A2:J{rows}"])
    timed("write them from an array", lambda: book.set("Data!A2", values + 1))
    timed("calculate again", book.calculate)
    timed("explain a cell", lambda: book.explain("Z!K2"))
    timed("goal seek through a whole column", lambda: book.solve("Summary!A1", 5, by="Data!A2"))

    @book.function
    def double(number: float) -> float:
        return 2 * number

    book.calculate()
    book[f"Z!M2:M{rows}"] = "=DOUBLE(A2)"
    timed("a custom function down one column", book.calculate)
    timed("save with all data changed", book.to_bytes)


def loan():
    print("\nthe loan, 360 months")
    book, rates = xl.load(LOAN), np.linspace(0.01, 0.09, 100_000)
    book.calculate()
    timed("sweep 10 scenarios", lambda: book.sweep({"Rate": rates[:10]}, ["Total_interest"]))
    timed("sweep 1,000 scenarios through a COUNTIF", lambda: book.sweep({"Rate": rates[::100]}, ["Loan!B6"]))
    swept, ours = timed("sweep 100,000 scenarios", lambda: book.sweep({"Rate": rates}, ["Total_interest"]))
    model, some = ironcalc.load_from_xlsx(str(LOAN), "en", "UTC"), rates[::200]

    def in_ironcalc(rate):
        model.set_user_input(0, 2, 2, repr(float(rate)))
        model.evaluate()
        return model.get_cell_value(0, 5, 2)

    looped, theirs = timed(f"IronCalc, {len(some)} scenarios in a loop", lambda: [in_ironcalc(rate) for rate in some])
    np.testing.assert_allclose(swept["Total_interest"][::200], looped, rtol=1e-9)
    print(f"the sweep is {theirs / len(some) / (ours / len(rates)):.0f} times as fast per scenario")
    timed("goal seek", lambda: book.solve("Total_interest", 200_000, by="Rate"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        for workload in ("small", "stats"):
            statistics_workbook(workload, temporary)
    loan()
