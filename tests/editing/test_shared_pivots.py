"""Pivot tables that Excel drew. `python -m tests.editing.test_shared_pivots FOLDER...` counts those of any folders."""

import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from lxml import etree

import xlstat_py as xl
from tests.packages import unzipped
from tests.support import SHARED, inside, needs_shared
from xlstat_py.editing.pivots.refreshing import Refresher
from xlstat_py.editing.pivots.sources import pivots_by_cache, source_areas, source_formulas, stored_data
from xlstat_py.values.cells import PENDING_CELL


def has_pivots(path):
    with zipfile.ZipFile(path) as archive:
        return any("pivotTable" in name for name in archive.namelist())


def verdicts(*folders):
    """For each pivot table with a worksheet as its source, why it is not reproduced, or None."""
    found = {}
    for path in filter(has_pivots, sorted(path for folder in folders for path in Path(folder).rglob("*.xls[xm]"))):
        with (space := inside(xl.load(path))).working():
            for part, pivots in pivots_by_cache(space.model).items():
                if space.model.parts.tree(part).find("{*}cacheSource/{*}worksheetSource") is None:
                    continue
                areas = source_areas(space.calculator, source_formulas(space.model, part), pivots[0].sheet)
                # Where the source is in another workbook, only the cache's records can serve.
                data = stored_data(space.model, areas[0]) if areas else np.full((1, 1), PENDING_CELL)
                for key, verdict in Refresher(space.calculator, part, pivots, data).prove(pivots, data).items():
                    found[path, key] = verdict if isinstance(verdict, str) else None
    return found


@needs_shared
def test_most_are_reproduced_from_their_data():
    found = verdicts(SHARED / "oracle", SHARED / "wider")
    failed = {key: reason for key, reason in found.items() if reason}
    assert len(found) >= 30 and len(failed) <= 0.2 * len(found), failed


@needs_shared
def test_a_pivot_chart_gains_a_series():
    book = xl.load(next(SHARED.rglob("*commercial_freight*")))
    book["Simulations!L2:M2"] = ["2030", "TYPICAL"]
    charts = [part for name, part in unzipped(book.to_bytes()).items() if "charts/chart" in name]
    chart = next(etree.fromstring(part) for part in charts if b"pivotSource" in part)
    *_, last = chart.iter("{*}ser")
    assert [each.text for each in last.iter("{*}f")] == ["Graphs!$D$7:$D$8", "Graphs!$A$9:$A$27", "Graphs!$D$9:$D$27"]
    assert last.findtext("{*}tx//{*}v") == "2030"
    assert [float(each.text) for each in last.iterfind("{*}val//{*}v")] == pytest.approx([book["Simulations!G2"]])


if __name__ == "__main__":
    results = verdicts(*sys.argv[1:])
    print(*[f"{path} {part}: {reason}" for (path, part), reason in results.items() if reason], sep="\n")
    print(f"{list(results.values()).count(None)} of {len(results)} are reproduced")
