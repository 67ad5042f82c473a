"""Workbooks and API loops shaped like what people build: python benchmarks/everyday.py [NAME...] [--need RATIO]

Times each in a warm process, at its usual size and at ten times that. One falls short where its time grows more than
20-fold, where a peer that gets the same results is faster than --need allows, or where whole columns cost more than
twice what bounded ranges do. Exits 1 if any falls short. Needs the peers.
"""

import argparse
import multiprocessing
import random
import sys
import tempfile
import time
import warnings
from pathlib import Path

import everyday_models  # noqa: F401 - It adds its workloads.
import peers
import race
from everyday_book import Book
from everyday_columns import BOUNDED, WORKLOADS
from everyday_loops import API
from slowest import ours, seconds

import xlstat_py

LIMIT = 15
FLOOR = 0.02
"""Shorter times are too noisy to divide by."""


def write(build, path, scale):
    book = Book()
    build(book, random.Random(1), scale)
    book.save(path)
    return path


def within(limit, work, *args):
    """Its result from a process of its own, or None if it fails or passes the limit."""
    with multiprocessing.Pool(1) as pool:
        result = pool.apply_async(work, args)
        result.wait(limit)
        return result.get() if result.ready() and result.successful() else None


def warm_seconds(engine, source, target):
    """The better of two runs, unless the first takes over a second."""
    warnings.simplefilter("ignore")
    try:
        first = seconds(engine, source, target)
    except BaseException:  # A Rust panic is no Exception.
        return None
    return first if first > 1 else min(first, seconds(engine, source, target))


def time_workbook(name, folder, need):
    """What was measured, and what falls short."""
    usual, large = (write(WORKLOADS[name], folder / f"{scale}.xlsx", scale) for scale in (1, 10))
    result, other = folder / "ours.xlsx", folder / "other.xlsx"
    taken = within(LIMIT, warm_seconds, ours, usual, str(result))
    if not taken:
        return f"over {LIMIT} s", ["time"]
    line, short = growth(taken, within(LIMIT, warm_seconds, ours, large, str(other)))
    for peer in ("ironcalc", "formualizer"):
        theirs = within(2 + 2 * taken * need, warm_seconds, peers.ENGINES[peer], usual, str(other))
        if theirs and race.agrees(result, other):
            line += f", {theirs / taken:.2f}x {peer}"
            short += [peer] * (theirs < need * taken)
    if name in BOUNDED:
        bounded = within(LIMIT, warm_seconds, ours, write(BOUNDED[name], folder / "bounded.xlsx", 1), str(other))
        line += f", bounded {bounded:.3f} s"
        short += ["whole columns"] * (taken > 2 * max(bounded, FLOOR))
    return line, short


def growth(usual, large):
    line = f"{usual:.3f} s, at ten times " + (f"{large:.2f} s" if large else f"over {LIMIT} s")
    return line, ["growth"] * (not large or large > 20 * max(usual, FLOOR))


def loop_seconds(name, scale):
    API[name](xlstat_py, 0.1)()
    loop, start = API[name](xlstat_py, scale), time.perf_counter()
    loop()
    return time.perf_counter() - start


def time_loop(name):
    usual, large = (within(LIMIT, loop_seconds, name, scale) for scale in (1, 10))
    return growth(usual, large) if usual else (f"over {LIMIT} s", ["time"])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=[*WORKLOADS, *API])
    parser.add_argument("--need", type=float, default=1)
    args, failed = parser.parse_args(), []
    for name in args.names:
        with tempfile.TemporaryDirectory() as folder:
            line, short = time_loop(name) if name in API else time_workbook(name, Path(folder), args.need)
        print(f"{name}: {line}{'; SHORT: ' + ', '.join(short) if short else ''}", flush=True)
        failed += [name] * bool(short)
    print(f"{len(args.names) - len(failed)}/{len(args.names)} hold {failed}")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
