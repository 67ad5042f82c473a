"""Cells that are read from the file only when something first needs them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..values.errors import InputError
from .store import CellStore

_READ_WITH_CELLS = ("store", "hidden_rows")


class DamagedSheet(InputError):
    """It may come in the midst of a formula, and then ends the calculation."""


class _ReadFirst:
    """Python asks this only while the sheet has no attribute of its name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, sheet: DeferredCells | None, owner: type) -> Any:
        if sheet is None:
            return self
        sheet.read_cells()
        return vars(sheet)[self._name]


class DeferredCells:
    """Only a sheet without formulas is deferred. Using either attribute may raise DamagedSheet."""

    store: CellStore = _ReadFirst()  # type: ignore[assignment]
    hidden_rows: list[int] = _ReadFirst()  # type: ignore[assignment]
    _reader: Callable[[], None] | None = None

    def defer(self, reader: Callable[[], None]) -> None:
        self._reader = reader
        for name in _READ_WITH_CELLS:
            delattr(self, name)

    @property
    def is_read(self) -> bool:
        return self._reader is None

    def read_cells(self) -> None:
        if (reader := self._reader) is None:
            return
        already_set = {name: vars(self)[name] for name in _READ_WITH_CELLS if name in vars(self)}
        self._reader, self.store, self.hidden_rows = None, CellStore(), []
        try:
            reader()
        except BaseException as error:
            # Half a sheet must not pass for all of it.
            self.defer(reader)
            if isinstance(error, InputError):
                raise DamagedSheet(str(error)) from None
            raise
        finally:
            vars(self).update(already_set)

    def __getstate__(self) -> dict[str, Any]:
        """The reader serves one workbook, so a copy gets the cells themselves."""
        self.read_cells()
        return vars(self)
