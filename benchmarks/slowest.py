"""Our slowest workbooks in a folder, beside the peers, start-up aside: python benchmarks/slowest.py FOLDER

A peer counts for a workbook if what it writes agrees with the results stored in it.
"""

import multiprocessing
import sys
import tempfile
import warnings
from pathlib import Path

import peers
from warm import ours, seconds

import xlstat_py as xl

PEERS = ["formualizer", "ironcalc", "formulon"]
PATIENCE = 3


def peer_seconds(name, source, target):
    """None if the peer fails, is far too slow, or is wrong. A first run on a small workbook pays for its start-up."""
    with multiprocessing.Pool(1) as pool:
        try:
            pool.apply(seconds, (peers.ENGINES[name], Path(__file__).parents[1] / "workbooks" / "loan.xlsx", target))
            taken = pool.apply_async(seconds, (peers.ENGINES[name], source, target)).get(PATIENCE)
            return None if xl.check(source, target).differing else taken
        except Exception:
            return None


def main(folder):
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as temporary:
        target = f"{temporary}/out"
        times = {path: seconds(ours, path, target) for path in sorted(Path(folder).rglob("*.xls[xm]"))}
        # A second run leaves out the imports that a workbook happened to be the first to need.
        times = {path: seconds(ours, path, target) for path in sorted(times, key=times.get)[-20:]}
        for path in sorted(times, key=times.get, reverse=True)[:10]:
            right = {name: taken for name in PEERS if (taken := peer_seconds(name, path, f"{target}.xlsx"))}
            best = min(right, key=right.get, default=None)
            beside = f"{times[path] / right[best]:.2f} of {best}" if best else "no peer is right in time"
            print(f"{times[path]:.2f} s, {beside}: {path.name}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
