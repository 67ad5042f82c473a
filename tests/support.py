"""What many tests share."""

import tempfile
from datetime import datetime
from pathlib import Path

import pytest
from click.testing import CliRunner
from openxml_audit import OpenXmlValidator

import xlstat_py as xl
from xlstat_py.api.workbook import workspace_of as inside  # noqa: F401
from xlstat_py.cli import commands

ROOT = Path(__file__).resolve().parents[1]
LOAN = ROOT / "workbooks" / "loan.xlsx"
SHARED = ROOT.parent / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the reference data in ../shared")
NULL, DIV0, VALUE, REF, NAME, NUM, NA = list(xl.ExcelError)[:7]
SPILL, CALC = xl.ExcelError.SPILL, xl.ExcelError.CALC


def book_with(**cells):
    """A workbook whose sheet S holds the cells. A list runs down from its cell, and a list of lists is rows."""
    book = xl.Workbook(seed=1, now=datetime(2027, 1, 31, 9))
    book.add_sheet("S")
    for ref, value in cells.items():
        book[f"S!{ref}"] = value
    return book


def value_of(formula, **cells):
    return book_with(**cells).evaluate(formula)


def same(got, expected, rel=1e-12):
    """Equal in type and value, with a tolerance for numbers only."""
    if isinstance(expected, list):
        return isinstance(got, list) and len(got) == len(expected) and all(map(same, got, expected, [rel] * len(got)))
    if type(expected) in (int, float):
        return type(got) is float and got == pytest.approx(expected, rel=rel, abs=0)
    return type(got) is type(expected) and got == expected


def assert_value(formula, expected, rel=1e-12, **cells):
    got = value_of(formula, **cells)
    assert same(got, expected, rel), f"{formula} gave {got!r}, not {expected!r}"


def audit_findings(data):
    """What `openxml-audit` says Excel would want to repair."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "audited.xlsx"
        path.write_bytes(data)
        errors = OpenXmlValidator(max_errors=0).validate(path).errors
    return {(error.part_uri, error.description) for error in errors}


def run(*args):
    """Run the command line in this process. An exception that a user would see as a traceback fails the test."""
    return CliRunner().invoke(commands, [str(arg) for arg in args], catch_exceptions=False)
