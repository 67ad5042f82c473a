import subprocess
import sys

import pytest

from tests.functions import compared_functions
from tests.support import ROOT, SHARED, book_with, needs_shared
from xlstat_py.functions.declaring.reference import entries


@needs_shared
def test_every_function_that_needs_nothing_outside_is_declared():
    listed = set((SHARED / "oracle" / "excel-functions.txt").read_text().split())
    undocumented = {"ECMA.CEILING", "NUMBERSTRING", "DATESTRING"}
    assert {entry.name for entry in entries()} == listed | undocumented


def test_every_function_is_described():
    assert [entry.name for entry in entries() if not entry.summary] == []


def test_every_function_is_compared_with_an_expected_value():
    """By `assert_value` or `same`, in a test under tests/functions. Those tests are run again here, and watched."""
    files = sorted(ROOT.glob("tests/functions/**/test_*.py"))
    files = [path for path in files if path.name != "test_registry.py" and _compares(path.read_text("utf-8"))]
    command = [sys.executable, "-m", "pytest", "-q", "--assert=plain", "-p", "no:cacheprovider"]
    run = subprocess.run([*command, "-p", compared_functions.__name__, *files], cwd=ROOT, capture_output=True)
    output = (run.stdout + run.stderr).decode(errors="replace")
    compared = output.partition(compared_functions.MARK)[2].partition("\n")[0].split()
    assert compared, output
    untested = [entry.name for entry in entries() if entry.name not in compared]
    assert not untested, f"no test compares a result of {', '.join(untested)} with an expected value"


def _compares(source):
    return "assert_value(" in source or " same(" in source


@pytest.mark.parametrize(
    ("formula", "counted"),
    [
        ("=ABS(SIGN(-2))", {"ABS", "SIGN"}),
        ("=IF(1,2,ABS(3))", {"IF"}),
        ('=LEN("ABS(1)")', {"LEN"}),
        ("=SQRT(-1)", set()),
        ("=STDEV.S(1,2)", {"STDEV.S"}),
    ],
)
def test_only_a_call_that_decides_a_result_counts(formula, counted):
    book = book_with()
    assert compared_functions.decisive_functions(book, formula, book.evaluate(formula)) == counted
