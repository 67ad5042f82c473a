"""A pytest plugin that finds the functions whose results the tests compare with expected values.

A function counts when a test passes in which `assert_value` or `same` accepts the result of a formula that calls it.
That result must not be an error, and must change when the call is taken away.
"""

import inspect
import re
import warnings

import pytest

import xlstat_py as xl
from tests import support

MARK = "compared:"
_evaluate, _same = xl.Workbook.evaluate, support.same
_latest, _in_this_test, _compared = [], set(), set()


def _called(text):
    return set(re.findall(r"(?<![\w.])([A-Z_][A-Z0-9.]*)\(", text))


def decisive_functions(book, formula, result, sheet=None, known=frozenset()):
    """The functions, other than those known, without which the formula would not give this result."""
    if isinstance(result, xl.ExcelError) and formula != "=NA()":
        return set()
    found = set()
    for name in _called(formula) - known:
        # Texts are matched first, and kept.
        without = re.sub(rf'("[^"]*")|(?<![\w.]){re.escape(name)}(?=\()', lambda m: m[1] or "NO.SUCH", formula)
        with warnings.catch_warnings(action="ignore"):
            if without != formula and _evaluate(book, without, sheet) != result:
                found.add(name)
    return found


def pytest_configure():
    def evaluate(book, formula, sheet=None):
        _latest[:] = book, formula, _evaluate(book, formula, sheet), sheet
        return _latest[2]

    def same(got, expected, rel=1e-12):
        agree = _same(got, expected, rel)
        if agree and _latest and got is _latest[2]:
            _in_this_test.update(decisive_functions(*_latest, known=_compared))
        return agree

    xl.Workbook.evaluate, support.same = evaluate, same


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """To save time, pass over a case whose parameters call only functions that count already."""
    _latest.clear()
    _in_this_test.clear()
    called = _called(repr(item.callspec.params)) if hasattr(item, "callspec") else set()
    if called and called | _called(inspect.getsource(item.function)) <= _compared:
        pytest.skip("nothing new")


def pytest_runtest_logreport(report):
    if report.when == "call" and report.passed:
        _compared.update(_in_this_test)


def pytest_terminal_summary(terminalreporter):
    terminalreporter.write_line(" ".join([MARK, *sorted(_compared)]))
