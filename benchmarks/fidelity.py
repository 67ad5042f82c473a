"""The share of public workbooks in which no cell differs from Excel's: python benchmarks/fidelity.py SET FOLDER

public_workbooks.tsv lists the sets. A workbook that is not yet in the folder, or below it, is fetched into it with git.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import xlstat_py as xl

LIST = Path(__file__).with_name("public_workbooks.tsv")


def listed(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def git(folder, *args):
    # A repository that has gone would otherwise ask for a password.
    quiet = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
    return subprocess.run(["git", "-C", folder, *args], capture_output=True, check=True, env=quiet).stdout


def fetch(rows, folder, host):
    """Only the listed files of each commit are downloaded, and nothing is checked out."""
    by_commit = defaultdict(list)
    for row in rows:
        by_commit[row["repository"], row["commit"]].append(row)
    for (repository, commit), wanted in by_commit.items():
        with tempfile.TemporaryDirectory() as clone:
            try:
                git(clone, "init", "--bare")
                git(clone, "remote", "add", "origin", f"{host}/{repository}")
                git(clone, "fetch", "--depth=1", "--filter=blob:none", "origin", commit)
                for row in wanted:
                    content = git(clone, "cat-file", "blob", f"{commit}:{row['path']}")
                    partial = folder / f"{row['file']}.part"
                    partial.write_bytes(content)
                    partial.replace(folder / row["file"])
            except subprocess.CalledProcessError as error:
                print(f"{repository}: {' '.join(error.stderr.decode(errors='replace').split())}", file=sys.stderr)


def score(paths):
    """A workbook that is refused counts against the share."""
    counts = Counter()
    for path in paths:
        try:
            result = xl.check(path)
        except xl.InputError as error:
            print(f"refused: {error}")
            counts.update(refused=1)
            continue
        lacking = sum(reason.cells for reason in result.reasons if not reason.calculable)
        if result.differing or lacking:
            print(f"{path.name}: {result.differing:,} differing, {lacking:,} not calculated")
        right = not result.differing
        counts.update(right=int(right), partly=int(right and lacking > 0), differing=int(not right))
        counts.update(cells=result.matched + result.differing)
    return counts


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--list", type=Path, default=LIST)
    parser.add_argument("--host", default="https://github.com", help="where the repositories are")
    args = parser.parse_args(argv)
    everything = listed(args.list)
    if not (rows := [row for row in everything if row["set"] == args.set]):
        parser.error(f"the sets are {', '.join(dict.fromkeys(row['set'] for row in everything))}")
    args.folder.mkdir(parents=True, exist_ok=True)
    held = {path.name: path for path in args.folder.rglob("*")}
    fetch([row for row in rows if row["file"] not in held], args.folder, args.host)
    paths = [path for row in rows if (path := held.get(row["file"], args.folder / row["file"])).exists()]
    counts = score(paths)
    if paths:
        print(
            f"{args.set}: {counts['right']} of {len(paths)} workbooks ({counts['right'] / len(paths):.1%}) have no "
            f"differing cell, {counts['partly']} of them with cells not calculated; {counts['differing']} differ; "
            f"{counts['refused']} refused; {counts['cells']:,} cells compared"
        )
    if missing := len(rows) - len(paths):
        print(f"{missing} of the {len(rows)} could not be fetched, and are not counted")
    return int(missing > 0)


if __name__ == "__main__":
    sys.exit(main())
