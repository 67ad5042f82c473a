"""What a formula can name: sheets, defined names and tables."""

from __future__ import annotations

from typing import NamedTuple

from ..syntax.address_text import required_range
from ..syntax.addresses import Rect
from ..values.errors import InputError
from ..values.phrases import nearest
from .document.trees import Element
from .document.units import decode_units
from .sheet import Sheet


class DefinedName(NamedTuple):
    """ECMA-376 Part 1, 18.2.5."""

    name: str
    formula: str
    hidden: bool = False


class Table(NamedTuple):
    """ECMA-376 Part 1, 18.5.1.2. The part has the rest, and it is what an edit changes."""

    name: str
    sheet: Sheet
    rect: Rect
    header_rows: int
    totals_rows: int
    columns: list[str]
    part: str

    @property
    def header(self) -> Rect:
        return self.rect._replace(bottom=self.rect.top + self.header_rows)

    @property
    def totals(self) -> Rect:
        return self.rect._replace(top=self.rect.bottom - self.totals_rows)

    @property
    def body(self) -> Rect:
        """The rows of data."""
        return self.rect._replace(top=self.rect.top + self.header_rows, bottom=self.rect.bottom - self.totals_rows)

    @classmethod
    def read(cls, sheet: Sheet, part: str, root: Element) -> Table:
        name = root.get("displayName") or root.get("name", "")
        columns = [decode_units(column.get("name", "")) for column in root.iterfind("{*}tableColumns/{*}tableColumn")]
        header, totals = int(root.get("headerRowCount", 1)), int(root.get("totalsRowCount", 0))
        return cls(name, sheet, required_range(root.get("ref", "")), header, totals, columns, part)


class Scope:
    """The sheets and names of one workbook, keyed in lower case: ours, or what is stored of a linked one."""

    def __init__(self) -> None:
        self.sheets: list[Sheet] = []
        self._by_name: dict[str, Sheet] = {}
        self.names: dict[tuple[Sheet | None, str], DefinedName] = {}
        self.tables: dict[str, Table] = {}

    def add(self, sheet: Sheet) -> Sheet:
        self.sheets.append(sheet)
        self._by_name[sheet.name.lower()] = sheet
        return sheet

    def sheet(self, name: str) -> Sheet | None:
        return self._by_name.get(name.lower())

    def existing_sheet(self, name: str) -> Sheet:
        sheet = self.sheet(name)
        if sheet is None:
            raise InputError(f"there is no sheet {name!r}{nearest(name, [sheet.name for sheet in self.sheets])}")
        return sheet

    def name(self, name: str, sheet: Sheet | None) -> DefinedName | None:
        """A sheet's own name hides the workbook's."""
        return self.names.get((sheet, name.lower())) or self.names.get((None, name.lower()))
