"""Rates that are searched for in all lanes at once are those that single cells find, to the last bit."""

import random

import pytest

from tests.functions.test_blocks_equal_cells import results_of
from tests.functions.test_long_ranges import counted
from tests.support import book_with
from xlstat_py.functions.declaring import registry

ROWS = 120
CALLS = {
    "RATE": [
        "(11,B2,A2)",
        "(F2,B2,A2,C2,1)",
        "(F2/2,B2,A2,0,0,2)",
        "(360,B2/20,A2,,,0.01)",
        "(F2,B2,A2,C2,0,D2/900)",
    ],
    "IRR": ["(A2:E2)", "(A2:E2,2)", "(A2:E2*1E9)", "(A2:E2,-0.5)", "(B2:B9)", "(A2:E3)"],
    "XIRR": ["(A2:E2,$A$1:$E$1)", "(A2:E2,$A$1:$E$1,0.001)", "(A2:E2,$A$1:$E$1,3)", "(A2:C2,C2:E2)"],
}


@pytest.mark.parametrize("name", CALLS)
def test_lanes_equal_cells(name, monkeypatch):
    rng = random.Random(name)
    rows = [[-1000, *[rng.uniform(-90, 900) for _ in range(4)], rng.randint(0, 40)] for _ in range(ROWS + 9)]
    for odd in (0, 0, None, "x", 5e6, -1e-3) * 3:
        rows[rng.randrange(ROWS)][rng.randrange(3)] = odd
    book = book_with(A1=[[44_000.5, 44_100, 44_090, 44_800, 45_555]], A2=rows)
    served = counted(monkeypatch, registry.find(name), "shortcut")
    results_of(book, [f"=LET(z,0,{name}{call})" for call in CALLS[name]], ROWS, monkeypatch)
    assert served[True] >= 3
