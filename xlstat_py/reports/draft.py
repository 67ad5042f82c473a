"""A report while its sheets are being written."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count
from typing import Any, NamedTuple

from ..tables import Note
from .labels import translate
from .layout import theme
from .layout.pages import Page
from .layout.plots import Labelling
from .layout.refs import Ref

PARTS = ("summary", "standardized", "correlation", "regression", "pca", "checks")
NAMES = (
    "Correlation_Matrix",
    "Regression_Coefficients",
    "Regression_StdErrors",
    "PCA_Eigenvalues",
    "PCA_Eigenvectors",
    "PCA_Loadings",
    "PCA_Scores",
    "Checks_Passed",
)


class Options(NamedTuple):
    parts: frozenset[str]
    population: bool
    covariance: bool
    lang: str


class Divisor(NamedTuple):
    """The functions that belong together, and what they take from n."""

    variance: str
    deviation: str
    covariance: str
    lost: int


_POPULATION, _SAMPLE = Divisor("VARP", "STDEVP", "COVAR", 0), Divisor("VAR", "STDEV", "_xlfn.COVARIANCE.S", 1)


class Figure(NamedTuple):
    """Cells whose results are handed to the caller, as a number, a vector or a matrix."""

    cells: Ref
    dimensions: int


class Draft:
    def __init__(self, options: Options, taken: Iterable[str]) -> None:
        """`taken` are the names of the workbook's own sheets."""
        self.options = options
        self.divisor = _POPULATION if options.population else _SAMPLE
        self.results: dict[Page, str] = {}
        self.workings: dict[Page, str] = {}
        """Each page, with what it holds."""
        self.names: dict[str, Ref] = {}
        self.figures: dict[str, dict[str, Any]] = {}
        self.notes: list[Note] = []
        self.labellings: list[Labelling] = []
        self._taken = {name.lower() for name in taken}

    def say(self, template: str, **values: object) -> str:
        return translate(template, self.options.lang).format(**values)

    def free_name(self, wanted: str) -> str:
        names = (wanted if copy == 1 else f"{wanted} ({copy})" for copy in count(1))
        name = next(name for name in names if name.lower() not in self._taken)
        self._taken.add(name.lower())
        return name

    def page(self, name: str, title: str, *, working: bool = False) -> Page:
        page = Page(self.free_name(self.say(name)), theme.GREY if working else theme.NAVY)
        page.title(self.say(title))
        (self.workings if working else self.results)[page] = self.say(title)
        return page

    def explain(self, page: Page, note: Note) -> None:
        """Say on the page, and to the caller, why something is missing."""
        self.notes.append(note)
        page.sentence(self.say(note.template, **note.values), theme.WARNING)

    def publish(self, part: str, dimensions: int, **cells: Ref) -> None:
        self.figures.setdefault(part, {}).update({key: Figure(ref, dimensions) for key, ref in cells.items()})
