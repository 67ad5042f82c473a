"""Time `xlstat report`, whole process: python benchmarks/report_speed.py [--against FOLDER] [--rows N]

A table of 100 rows by 10 variables, with every analysis, may take 1.5 s. The default report on a long one may take
half the time and half the memory that it takes in FOLDER, a checkout of version 0.1.0 (commit cae3403).
The exit status is 1 if a target is missed. It needs GNU time.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
VARIABLES, SMALL_ROWS, SMALL_SECONDS, SHARE = 10, 100, 1.5, 0.5
EVERY_ANALYSIS = ["--by", "group", "--y", "x10", "--rotate", "--scale", "x1:x5", "--clusters", "3"]


def write_table(path, rows, groups=False):
    random = np.random.default_rng(rows)
    numbers = 50 + random.normal(size=(rows, VARIABLES)) @ random.normal(size=(VARIABLES, VARIABLES))
    lines = [["sample", *(f"x{at + 1}" for at in range(VARIABLES))]]
    lines += [[f"s{at + 1}", *(f"{number:.4f}" for number in row)] for at, row in enumerate(numbers.tolist())]
    for name, levels in {"group": ["a", "b", "c"], "sex": ["f", "m"]}.items() if groups else ():
        lines = [[*line, text] for line, text in zip(lines, [name, *random.choice(levels, rows)], strict=True)]
    path.write_text("".join(",".join(line) + "\n" for line in lines))
    return path


def run(tree, table, options):
    """Seconds, CPU seconds and peak MB. A report whose checks fail stops the benchmark."""
    command = [sys.executable, "-m", "xlstat_py", "report", table, "-o", table.with_suffix(".xlsx"), *options]
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONDONTWRITEBYTECODE"}
    environment.setdefault("PYTHONPYCACHEPREFIX", str(table.parent / "bytecode"))
    start = time.perf_counter()
    timed = ["/usr/bin/time", "-f", "%U %S %M", *command]
    done = subprocess.run(timed, cwd=tree, env=environment, check=True, capture_output=True, text=True)
    user, system, peak = map(float, done.stderr.split()[-3:])
    return time.perf_counter() - start, user + system, peak / 1024


def measure(label, runs):
    seconds, cpu, peak = map(statistics.median, zip(*runs, strict=True))
    print(f"{label}: {seconds:.2f} s, {cpu:.2f} s of CPU, {peak:,.0f} MB", flush=True)
    return seconds, peak


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, metavar="FOLDER", help="the checkout to compare the long table with")
    parser.add_argument("--rows", type=int, default=100_000, help="of the long table")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    trees, repeats = [ROOT, *filter(None, [options.against])], range(options.repeats)
    with tempfile.TemporaryDirectory() as folder:
        small = write_table(Path(folder, "small.csv"), SMALL_ROWS, groups=True)
        long = write_table(Path(folder, "long.csv"), options.rows)
        for tree in trees:  # The first run compiles the bytecode.
            run(tree, small, EVERY_ANALYSIS if tree is ROOT else [])
        label = f"{SMALL_ROWS} x {VARIABLES}, every analysis (target {SMALL_SECONDS} s)"
        missed = measure(label, [run(ROOT, small, EVERY_ANALYSIS) for _ in repeats])[0] > SMALL_SECONDS
        turns = [[run(tree, long, []) for tree in trees] for _ in repeats]
    figures = [
        measure(f"{options.rows:,} x {VARIABLES} in {tree}", runs)
        for tree, runs in zip(trees, zip(*turns, strict=True), strict=True)
    ]
    if options.against:
        time_share, memory_share = np.divide(*figures)
        print(f"That is {time_share:.2f} of the time and {memory_share:.2f} of the memory (target {SHARE})")
        missed |= max(time_share, memory_share) > SHARE
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
