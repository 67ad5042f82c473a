"""A report while its sheets are being written."""

from __future__ import annotations

import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from ..tables import Note
from ..values.cells import Scalar
from .choices import Choices
from .labels import translate
from .layout import theme
from .layout.charts import Chart
from .layout.pages import COLUMN_WIDTH, Page
from .layout.plots import Labelling
from .layout.refs import Ref
from .layout.wording import Live, filled_in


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


class Identity(NamedTuple):
    """A check: two sides that are calculated in different ways.

    With a list of subjects, its formulas are those for the first, and are copied across for the others.
    """

    claim: str
    left: object
    right: object
    scale: object = 1
    """The size of the terms, which the tolerance is a share of."""
    subject: str | list[str] = ""
    when: object = None
    """The condition under which both sides are defined."""
    of_matrices: bool = False
    left_is_array: bool = False
    """For a list of subjects, whose formulas are otherwise plain."""


class Contribution:
    """What one analysis gives the first sheet and the sheet of checks."""

    def __init__(self) -> None:
        self.findings: list[Live] = []
        self.warnings: list[tuple[object, Live]] = []
        """Each with the condition under which it shows."""
        self.identities: list[Iterable[Identity]] = []
        """They are drawn only if there is a sheet of checks."""
        self.chart: Chart | None = None


class Draft:
    trials: tuple[Ref, ...]
    """On the sheet of checks, the constants a, b and c for which an identity holds whatever they are."""

    def __init__(self, options: Choices, taken: Iterable[str], edited: Mapping[str, Sequence[Scalar]]) -> None:
        """`taken` are the names of the workbook's own sheets, and `edited` the settings of an earlier report."""
        self.options = options
        self.divisor = _POPULATION if options.population else _SAMPLE
        self.results: dict[Page, str] = {}
        """Each page, with what it holds."""
        self.workings: list[Page] = []
        self.names: dict[str, Ref] = {}
        self.settings: dict[str, Ref] = {}
        self.figures: dict[str, dict[str, Any]] = defaultdict(dict)
        self.notes: list[Note] = []
        self.labellings: list[Labelling] = []
        self.contributions: dict[str, Contribution] = {}
        """By heading."""
        self.shared: dict[type, Any] = {}
        """What one analysis has written and another may use."""
        self._taken, self._edited = {name.lower() for name in taken}, edited
        self.begin("Data")

    def begin(self, heading: str) -> None:
        self.current = self.contributions.setdefault(heading, Contribution())

    def say(self, template: str, **values: object) -> str:
        return translate(template, self.options.lang).format(**values)

    def live(self, template: str, **values: object) -> Live:
        return filled_in(translate(template, self.options.lang), values)

    def free_name(self, wanted: str) -> str:
        names = (wanted if copy == 1 else f"{wanted} ({copy})" for copy in count(1))
        name = next(name for name in names if name.lower() not in self._taken)
        self._taken.add(name.lower())
        return name

    def page(self, name: str, title: str) -> Page:
        page = Page(self.free_name(self.say(name)))
        page.title(self.say(title))
        self.results[page] = self.say(title)
        return page

    def working(self, name: str) -> Page:
        page = Page(self.free_name(self.say(name)), theme.GREY)
        page.title(page.name)
        page.sheet.is_hidden, page.column_width = True, COLUMN_WIDTH
        self.workings.append(page)
        return page

    def setting(
        self, page: Page, cells: Ref, key: str, values: Sequence[Scalar], style: theme.Style, about: Sequence[str] = ()
    ) -> Ref:
        """Values for the reader to change. A later report keeps them, if they are `about` the same things."""
        key += f"_{zlib.crc32(ascii(list(about)).encode()):08x}" * bool(about)
        self.settings[key], edited = cells, self._edited.get(key, ())
        return page.write(cells, [*edited, *values[len(edited) :]][: len(values)], theme.editable(style))

    def number_set(self, key: str, default: float) -> float:
        """What a setting of one cell holds."""
        return next((value for value in self._edited.get(key, ()) if isinstance(value, float)), default)

    def confidence_level(self, page: Page, key: str) -> Ref:
        return self.setting(page, page.labelled([self.say("Confidence level")], 1), key, [0.95], theme.PERCENT)

    def explain(self, page: Page, note: Note) -> None:
        """Say on the page, and to the caller, why something is missing."""
        self.notes.append(note)
        page.sentence(self.say(note.template, **note.values), theme.WARNING)

    def find(self, template: str, **values: object) -> None:
        """A sentence for the first sheet. It is empty while a figure in it is not defined."""
        self.current.findings.append(self.live(template, **values))

    def warn(self, template: str, condition: object, page: Page | None = None, **values: object) -> None:
        """A sentence that shows while the condition holds: on the first sheet, and on `page`."""
        self.current.warnings.append((condition, text := self.live(template, **values)))
        if page:
            page.warning(condition, text)

    def check(self, identities: Iterable[Identity]) -> None:
        self.current.identities.append(identities)

    def publish(self, part: str, dimensions: int, **cells: Ref) -> None:
        self.figures[part] |= {key: Figure(ref, dimensions) for key, ref in cells.items()}
