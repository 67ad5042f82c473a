"""What stands behind a `Workbook`: the model, its calculator and its file, which one thread at a time may use."""

from __future__ import annotations

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from copy import copy
from threading import RLock
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from ..editing.chart_caches import renew_chart_caches
from ..engine.calculator import Calculator, Progress
from ..files import naming
from ..functions.declaring.custom import custom_function
from ..model.blocks import Block
from ..model.book import Book
from ..model.grids import Area
from ..values.errors import InputError
from ..xlsx.encryption import Password, write_encrypted
from ..xlsx.file_types import content_type_for
from ..xlsx.reading.sources import Source
from ..xlsx.writing.writer import write_package
from .conversion import require_text, to_operand
from .locating import locate, names_a_formula
from .regions.guesses import Guesses
from .uncalculated import Unreported

if TYPE_CHECKING:
    from ..editing.pivots.following import Pivots

_SPARE_FORMULAS, _SPARE_TEXTS, _CELLS_FOR_A_TEXT = 64, 256, 100


class CustomFunction(NamedTuple):
    body: Callable[..., Any]
    volatile: bool


class Workspace:
    def __init__(
        self,
        model: Book,
        source: Source,
        name: str = "",
        progress: Progress | None = None,
        functions: dict[str, CustomFunction] | None = None,
        pivots: Pivots | None = None,
        password: Password | None = None,
    ) -> None:
        self.model, self.source, self.name, self.environment = model, source, name, model.environment
        self.calculator, self.lock = Calculator(model), RLock()
        self._guesses = Guesses(self.calculator.evaluator, source)
        self.password = password
        """That of an encrypted file, which is saved encrypted."""
        self.functions: dict[str, CustomFunction] = {}
        for key, function in (functions or {}).items():
            self.register(key, function)
        if progress:
            self.calculator.resume(progress)
        else:
            self.calculator.stale.mark_all()
        self.pivots = pivots if progress else self._find_pivots()
        self.calculator.follower = self.pivots.follow if self.pivots else None
        self.unreported = Unreported(self.calculator, self.pivots)
        self.formulas_typed = 0
        """Since the caches were last dropped."""
        self._texts_in_use, self._depth = len(self.environment.pool.texts), 0

    def __reduce__(self) -> tuple[type[Workspace], tuple[Any, ...]]:
        """Copying and pickling both go by a fork, which later calls on this workbook cannot change."""
        with self.lock:
            progress, pivots = self.calculator.progress(), copy(self.pivots)
            return Workspace, (
                self.model.fork(),
                self.source,
                self.name,
                progress,
                dict(self.functions),
                pivots,
                self.password,
            )

    def _find_pivots(self) -> Pivots | None:
        if not self.model.parts.related(self.model.part, "pivotCacheDefinition"):
            return None
        from ..editing.pivots.following import Pivots

        with self.environment.active():
            return Pivots.of(self.calculator)

    def register(self, key: str, function: CustomFunction) -> None:
        self.calculator.evaluator.programs.custom[key] = custom_function(
            key, function.body, to_operand, function.volatile
        )
        self.functions[key] = function

    @contextmanager
    def working(self, subject: str = "") -> Iterator[None]:
        """The state in which the model may be used. Errors name the file and the subject."""
        require_text(subject, 'a reference or a name is text, as in "Sheet1!A1:B2"')
        with self.lock, self.environment.active(), naming(": ".join(filter(None, (self.name, subject)))):
            yield
            if self._guesses.pending:
                self._guesses.warn(self.name)

    @contextmanager
    def whole_call(self) -> Iterator[None]:
        """Around all of one call by the user. Only between those is no boxed text held outside the sheets."""
        with self.lock:
            if not self._depth:
                self._collect_garbage()
            self._depth += 1
            try:
                yield
            finally:
                self._depth -= 1

    @contextmanager
    def call(self, subject: str = "") -> Iterator[None]:
        with self.whole_call(), self.working(subject):
            yield

    def _collect_garbage(self) -> None:
        """So seldom that its cost, which grows with the workbook, is small for each edit."""
        pool, blocks = self.environment.pool, len(self.model.blocks)
        spare = len(pool.texts) - 2 * self._texts_in_use + self.model.texts_of_file - _SPARE_TEXTS - blocks
        if spare > 0 and spare > sum(sheet.store.size for sheet in self.model.sheets) // _CELLS_FOR_A_TEXT:
            with self.pivots.keeping_texts(pool) if self.pivots else nullcontext():
                self.model.drop_unused_texts()
            self._texts_in_use = len(pool.texts)
        elif self.formulas_typed <= _SPARE_FORMULAS + blocks:
            return
        self.calculator.drop_caches()
        self.formulas_typed = 0

    def locate(self, ref: str) -> Area:
        """The cells that an address, a defined name or a table reference stands for. Call it while `working`."""
        if self.pivots and ("(" in ref or names_a_formula(self.model, ref)):
            self.calculator.follow()
        return locate(self.calculator, ref)

    def current(self, area: Area) -> Area:
        """The area, up to date. Whole rows and columns end with the last that holds something."""
        self.calculator.calculate((area.sheet, area.rect))
        self.unreported.warn()
        return area.without_blank_end()

    @property
    def is_complete(self) -> bool:
        """Whether every cell that has been needed so far could be calculated."""
        return not (self.calculator.problems.cells or self.unreported.beyond_formulas())

    def has_pivot_between(self, inputs: list[Area], outputs: list[Area | Block]) -> bool:
        """Whether the inputs may reach the outputs through a pivot table, which a trial would leave as it is."""
        return self.pivots is not None and self.pivots.stand_between(self.calculator, inputs, outputs)

    def calculate_for_saving(self) -> None:
        with self.call():
            if not self.model.sheets:
                raise InputError("a workbook needs a sheet before it can be saved")
            self.calculator.calculate()
            self.unreported.warn()

    def write(self, target: IO[bytes], suffix: str = "") -> None:
        """After `calculate_for_saving`, with the lock held since. `suffix` is that of the file's name."""
        with self.environment.active():
            parts = self.model.parts.for_saving(self.model.part)
            if content_type := content_type_for(parts, suffix) if suffix else None:
                parts.declare(self.model.part, content_type)
            if self.pivots:
                self.pivots.write_records(self.calculator, parts)
            renew_chart_caches(self.calculator, parts)
            if self.model.supplies:
                from ..editing.links import renew_stored_links

                renew_stored_links(self.calculator, parts)
            plain, is_lost = io.BytesIO(), self.calculator.problems.any_lost()
            write_package(self.model, parts, self.source, plain if self.password else target, is_lost)
            if self.password:
                write_encrypted(plain, self.password, target)

    def to_bytes(self, suffix: str = "") -> bytes:
        with self.lock:
            self.calculate_for_saving()
            with naming(self.name):
                self.write(data := io.BytesIO(), suffix)
        return data.getvalue()
