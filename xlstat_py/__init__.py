"""An Excel-compatible spreadsheet engine: recalculate and check .xlsx workbooks without Excel."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api.regions.guesses import RegionWarning as RegionWarning
    from .api.uncalculated import Uncalculated as Uncalculated
    from .api.uncalculated import UncalculatedWarning as UncalculatedWarning
    from .api.workbook import Workbook as Workbook
    from .api.workbook import evaluate as evaluate
    from .api.workbook import load as load
    from .reports.api import report as report
    from .review.auditing import audit as audit
    from .review.checking import check as check
    from .review.diffing import diff as diff
    from .review.formulas_bridge import register_in_formulas as register_in_formulas
    from .review.results import CheckResult as CheckResult
    from .values.errors import ExcelError as ExcelError
    from .values.errors import InputError as InputError
    from .values.errors import NoSolution as NoSolution
    from .values.errors import Uncalculable as Uncalculable

# Each name is imported on first use, so that the command line starts quickly.
_HOMES = {
    "review.auditing": ["audit"],
    "review.diffing": ["diff"],
    "review.checking": ["check"],
    "review.results": ["CheckResult"],
    "review.formulas_bridge": ["register_in_formulas"],
    "reports.api": ["report"],
    "values.errors": ["ExcelError", "InputError", "NoSolution", "Uncalculable"],
    "api.regions.guesses": ["RegionWarning"],
    "api.uncalculated": ["Uncalculated", "UncalculatedWarning"],
    "api.workbook": ["Workbook", "evaluate", "load"],
}
__all__ = [name for names in _HOMES.values() for name in names]
__version__ = "0.2.0"


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return globals().setdefault(name, getattr(import_module(f"{__name__}.{home}"), name))
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
