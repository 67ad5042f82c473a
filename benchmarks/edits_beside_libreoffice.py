"""Make the same seeded edits here and in LibreOffice: python benchmarks/edits_beside_libreoffice.py BOOK...

LibreOffice also opens and saves our result, so that both are in its spelling. Formulas, merges and names are then
compared. It needs `soffice`, and a system Python with LibreOffice's `uno` module.
"""

import json
import random
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import xlstat_py as xl
from xlstat_py.api.workbook import workspace_of
from xlstat_py.syntax.addresses import column_letters

IN_LIBREOFFICE = """
import json, subprocess, sys, time, uno
from com.sun.star.beans import PropertyValue
folder, jobs = sys.argv[1], json.load(sys.stdin)
pipe = f"pipe,name=edits{abs(hash(folder))};urp;"
profile = f"-env:UserInstallation=file://{folder}/profile"
office = subprocess.Popen(["soffice", "--headless", profile, f"--accept={pipe}"])
local = uno.getComponentContext()
resolver = local.ServiceManager.createInstanceWithContext("com.sun.star.bridge.UnoUrlResolver", local)
for _ in range(240):
    try:
        context = resolver.resolve(f"uno:{pipe}StarOffice.ComponentContext")
        break
    except Exception:
        time.sleep(0.5)
desktop = context.ServiceManager.createInstanceWithContext("com.sun.star.frame.Desktop", context)
for source, edits, target in jobs:
    book = desktop.loadComponentFromURL(f"file://{source}", "_blank", 0, (PropertyValue("Hidden", 0, True, 0),))
    for verb, axis, name, start, count in edits:
        sheet = book.Sheets.getByName(name)
        lines = sheet.Rows if axis == "rows" else sheet.Columns
        (lines.insertByIndex if verb == "insert" else lines.removeByIndex)(start, count)
    book.storeToURL(f"file://{target}", (PropertyValue("FilterName", 0, "Calc MS Excel 2007 XML", 0),))
    book.close(True)
desktop.terminate()
office.wait()
"""


def edited(path, target):
    """The edits that we did not refuse."""
    rng, book, done = random.Random(path.name), xl.load(path), []
    fullest = max(book.sheet_names, key=lambda name: len(book.formulas(f"'{name}'!")))
    for verb, axis in [(verb, axis) for verb in ("insert", "delete") for axis in ("rows", "columns")]:
        start, count = rng.randrange(20 if axis == "rows" else 8), rng.randint(1, 2)
        ends = [str(at) if axis == "rows" else column_letters(at - 1) for at in (start + 1, start + count)]
        try:
            getattr(book, f"{verb}_{axis}")(f"{fullest}!{':'.join(ends)}")
            done.append((verb, axis, fullest, start, count))
        except xl.InputError:
            pass
    book.save(target)
    return done


def facts(path):
    """LibreOffice does not read Excel's `Sheet!#REF!`, so all formulas that have lost a reference count as one."""
    book = xl.load(path)
    merges = {sheet.label(rect): "merged" for sheet in workspace_of(book).model.sheets for rect in sheet.merged}
    return {
        key: "#REF!" if "#REF!" in text.upper() else text
        for key, text in (book.formulas() | book.names | merges).items()
    }


def main():
    warnings.simplefilter("ignore")
    paths, jobs = [Path(name).resolve() for name in sys.argv[1:]], []
    with tempfile.TemporaryDirectory() as folder:
        for at, path in enumerate(paths):
            edits = edited(path, ours := f"{folder}/{at}{path.suffix}")
            jobs += [(str(path), edits, f"{folder}/{at}-theirs.xlsx"), (ours, [], f"{folder}/{at}-ours.xlsx")]
        subprocess.run(
            ["/usr/bin/python3", "-c", IN_LIBREOFFICE, folder], input=json.dumps(jobs), text=True, check=True
        )
        equal = 0
        for at, path in enumerate(paths):
            ours, theirs = (facts(f"{folder}/{at}-{whose}.xlsx") for whose in ("ours", "theirs"))
            differing = [key for key in ours | theirs if ours.get(key) != theirs.get(key)]
            equal += not differing
            if differing:
                print(f"{path.name}: {len(differing)} of {len(ours)} differ after {jobs[2 * at][1]}")
            for key in differing[:2]:
                print(f"    {key}: ours {ours.get(key)}, theirs {theirs.get(key)}")
    print(f"{equal} of {len(paths)} workbooks are the same")


if __name__ == "__main__":
    main()
