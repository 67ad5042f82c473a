"""Time edits and copies in a running process: python benchmarks/edit_speed.py [--scale F]

Inserting a row is timed file to file on `stats`, beside a plain recalculation and the peers that adjust references.
"""

import argparse
import tempfile
import time
from pathlib import Path

import workloads

import xlstat_py as xl


def best(work, runs=3):
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def with_a_row(source, target):
    book = xl.load(source)
    book.insert_rows("Data!3:3")
    book.save(target)


def with_ironcalc(source, target):
    import ironcalc

    Path(target).unlink(missing_ok=True)
    model = ironcalc.load_from_xlsx(source, "en", "UTC")
    model.insert_rows(0, 3, 1)
    model.evaluate()
    model.save_to_xlsx(target)


def append_one_by_one(count):
    book = xl.Workbook()
    book.add_sheet("S")
    book["A1"] = [["Item", "Qty", "Price", "Amount"], ["first", 1, 2, "=B2*C2"]]
    book.add_table("A1:D2", "Sales")
    book["D4"] = "=SUM(D2:D2)"
    for number in range(count):
        book.append("Sales", [f"item {number}", 1, 2])
    assert book[f"D{count + 4}"] == 2 * (count + 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1.0)
    scale = parser.parse_args().scale
    with tempfile.TemporaryDirectory() as folder:
        source, target = str(workloads.write("stats", folder, scale)[0]), f"{folder}/out.xlsx"
        plain, edited = best(lambda: xl.load(source).save(target)), best(lambda: with_a_row(source, target))
        peer = best(lambda: with_ironcalc(source, target), 1)
        print(
            f"insert a row: {edited:.2f} s, {edited / plain:.2f} times a recalculation; "
            f"IronCalc {peer / edited:.1f} times that"
        )
        for name in ("stats", "scattered", "small"):
            path = workloads.write(name, folder, scale)[0]
            (book := xl.load(path)).calculate()
            again = best(lambda: xl.load(path).calculate())  # noqa: B023
            print(f"copy of {name}: {best(book.copy) / again:.3f} of loading and calculating again")
    few, many = best(lambda: append_one_by_one(1000)), best(lambda: append_one_by_one(10_000), 1)
    print(f"append 1,000 rows one at a time: {few:.2f} s; 10,000 take {many / few:.1f} times that")


if __name__ == "__main__":
    main()
