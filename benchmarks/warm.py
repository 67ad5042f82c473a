"""Time each workbook of some folders in a running process, as a server or a batch meets it: load, calculate, save.

    python benchmarks/warm.py FOLDER... [--peers A,B] [--over BYTES] [--under BYTES] [--need RATIO] [--table FILE]

Each engine has one process and does each workbook twice (once, past a second). A workbook's ratio is the fastest peer's
time over ours. It is given for the first run, and for the better of the two, in which our formulas are parsed already.
A peer that fails or passes --timeout is left out for that workbook. Its results are not checked, which favours it.
Exits 1 where the median ratio of the better runs is under --need.
"""

import argparse
import multiprocessing
import os
import statistics
import sys
import tempfile
import time
import warnings
from operator import itemgetter
from pathlib import Path

import peers


def ours(source, target):
    import xlstat_py

    xlstat_py.load(source).save(target)


def seconds(engine, source, target):
    Path(target).unlink(missing_ok=True)
    start = time.perf_counter()
    engine(str(source), str(target))
    return time.perf_counter() - start


def serve(engine, pipe, folder):
    quiet = os.open(os.devnull, os.O_WRONLY)
    os.dup2(quiet, 1)
    os.dup2(quiet, 2)
    warnings.simplefilter("ignore")
    seconds(engine, Path(__file__).parents[1] / "workbooks" / "loan.xlsx", Path(folder) / "start.xlsx")
    pipe.send("ready")
    while source := pipe.recv():
        try:
            pipe.send(seconds(engine, source, Path(folder) / f"out{source.suffix}"))
        except BaseException:  # A panic in Rust is no Exception.
            pipe.send(None)


def timings(engine, paths, timeout, folder):
    """The seconds of each run, for the workbooks that it finishes."""
    found, process = {}, None
    for path in paths:
        for _ in range(2):
            if process is None:
                pipe, other = multiprocessing.Pipe()
                process = multiprocessing.Process(target=serve, args=(engine, other, folder), daemon=True)
                process.start()
                other.close()
                pipe.recv()
            pipe.send(path)
            try:
                taken = pipe.recv() if pipe.poll(timeout) else None
            except EOFError:
                taken = None
            if taken is None:
                process.kill()
                process = None
                break
            found.setdefault(path, []).append(taken)
            if taken > 1:
                break
    if process:
        process.kill()
    return found


def compare(title, pick, own, theirs):
    """Print a line, and return the median ratio with our time and the fastest peer's for each workbook."""
    best = {path: min(pick(peer[path]) for peer in theirs if path in peer) for path in set().union(*theirs)}
    own = {path: pick(runs) for path, runs in own.items()}
    ratios = sorted(best[path] / own[path] if path in own else 0 for path in best)
    ahead, median = sum(ratio > 1 for ratio in ratios), statistics.median(ratios)
    typical = [f"{1000 * statistics.median(times.values()):.1f} ms" for times in (own, best)]
    print(
        f"{title}: median {median:.2f}x the fastest peer, tenth percentile {ratios[len(ratios) // 10]:.2f}x, "
        f"ahead on {ahead} of {len(ratios)}; median {typical[0]} against {typical[1]}"
    )
    return median, own, best


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--peers", default="ironcalc,formualizer")
    parser.add_argument("--over", type=int, default=0)
    parser.add_argument("--under", type=int, default=sys.maxsize)
    parser.add_argument("--need", type=float, default=0)
    parser.add_argument("--timeout", type=float, default=3)
    parser.add_argument("--table", type=Path, help="write each workbook's seconds to this TSV file")
    args = parser.parse_args()
    paths = [path for folder in args.folders for path in sorted(folder.rglob("*.xls[xm]"))]
    if not (paths := [path for path in paths if args.over <= path.stat().st_size < args.under]):
        parser.error("there is no workbook of that size in these folders")
    with tempfile.TemporaryDirectory() as folder:
        own = timings(ours, paths, args.timeout * 10, folder)
        theirs = [timings(peers.ENGINES[peer], paths, args.timeout, folder) for peer in args.peers.split(",")]
    compare("First run", itemgetter(0), own, theirs)
    median, own, best = compare("Better of two", min, own, theirs)
    if args.table:
        args.table.write_text("".join(f"{path.name}\t{own.get(path)}\t{best.get(path)}\n" for path in paths))
    return median < args.need


if __name__ == "__main__":
    sys.exit(main())
