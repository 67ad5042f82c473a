"""Which strategy takes which formulas, as the architecture page says."""

import re
from pathlib import Path

import numpy as np
import pytest

import xlstat_py as xl
from tests.support import book_with
from xlstat_py.engine.batching import in_batches
from xlstat_py.engine.scheduling.strategies import STRATEGIES
from xlstat_py.functions.declaring.frame import Split


@pytest.fixture
def used(monkeypatch):
    """The names of the strategies that have made a block up to date."""
    names = set()

    def watched(calculate):
        def run(self, job):
            before = len(self.scheduler.stale.blocks)
            done = calculate(self, job)
            if done or len(self.scheduler.stale.blocks) < before:
                names.add(type(self).__name__)
            return done

        return run

    for strategy in STRATEGIES:
        monkeypatch.setattr(strategy, "calculate", watched(strategy.calculate))
    return names


@pytest.mark.parametrize(
    ("name", "formulas", "ref", "expected"),
    [
        ("SameShape", {f"B{row}": f"=A1+{row}" for row in range(1, 61)}, "B60", 61),
        ("FirstTry", {"B1:B60": "=A1*2"}, "B60", 120),
        ("Waves", {"B1:B3000": "=VLOOKUP(60,$A$1:$B$60,1)"}, "B60", 60),
        ("Recurrence", {"B2:B60": "=B1+A2"}, "B60", 1829),
        ("Copies", {f"B{row}": f"=SUM($A$1:$A$3*A{row})" for row in range(1, 11)}, "B10", 60),
        ("Batches", {"B1:B3000": "=A1*2"}, "B60", 120),
        ("CellByCell", {"B1": "=SEQUENCE(3000)"}, "B3", 3),
    ],
)
def test_each_strategy_takes_its_kind(used, name, formulas, ref, expected):
    book = book_with(A1=list(range(1, 61)), **formulas)
    # Formulas that were typed one by one share their shapes once they are read from a file.
    book = xl.load(book.to_bytes())
    used.clear()
    assert book.calculate() == []
    assert used == {name}
    assert book[ref] == expected


def test_the_architecture_page_lists_the_strategies_in_order():
    page = (Path(__file__).parents[2] / "docs/architecture.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| `(\w+)` \| (Together|Unordered|Ordered) \|", page, re.MULTILINE)
    assert listed == [(strategy.__name__, strategy.stage.name.title()) for strategy in STRATEGIES]


def test_regrouping_gives_each_lane_once():
    kinds = np.array([0, 1, 0, 1, 2, 3, 4, 5, 4, 5, 4, 6])

    def evaluate(lanes):
        if len(set(kinds[lanes])) > 1:
            raise Split(None, kinds[lanes])
        return kinds[lanes].item(0)

    found = [(np.arange(12)[lanes].tolist(), kind) for lanes, kind in in_batches(12, evaluate, lambda _: False, 2, 6)]
    assert sorted(found) == [([0, 2], 0), ([1, 3], 1), ([4, 5], None), ([6, 8, 10], 4), ([7, 9], 5), ([11], None)]
