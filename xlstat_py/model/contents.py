"""The workbook part: its tabs, defined names, tables and links. Its XML is the record, and the rest is read from it."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Collection

from ..values.environment import Environment
from ..values.errors import InputError
from .document.order import section
from .document.parts import SPREADSHEET_TYPE, Parts, relationship_id
from .document.trees import Element, add_child, is_on, namespace_of, whole_number
from .document.units import decode_units, encode_units
from .links import Supply, link_parts, read_link, supplied_link
from .scope import DefinedName, Scope, Table
from .sheet import Sheet
from .styles import Styles

_EMPTY_SHEET = '<worksheet xmlns="{}" xmlns:r="{}"><dimension ref="A1"/><sheetData/></worksheet>'


class Contents(Scope):
    def __init__(self, environment: Environment, parts: Parts, part: str) -> None:
        super().__init__()
        self.environment, self.parts, self.part = environment, parts, part
        self.styles = Styles(parts, part)
        self.links: dict[str, Scope | None] = {}
        """Those that `link` has read."""
        self.supplies: dict[str, Supply] = {}
        """Fresh values for links, by number. It is replaced, never changed."""

    def _tabs(self) -> list[Element]:
        return self.parts.tree(self.part).findall("{*}sheets/{*}sheet")

    def attach_sheet(self, name: str, part: str) -> Sheet:
        """For the next of the tabs that the workbook part lists."""
        sheet = self.add(Sheet(name, self.environment.pool, len(self.sheets)))
        sheet.attach(self.parts, self.styles, part)
        return sheet

    def add_sheet(self, name: str) -> Sheet:
        parts, root = self.parts, self.parts.edit(self.part)
        part = parts.free_name(posixpath.join(posixpath.dirname(self.part), "worksheets/sheet{}.xml"))
        empty = _EMPTY_SHEET.format(namespace_of(root), parts.relationship_namespace).encode()
        link_id = parts.add(self.part, "worksheet", part, SPREADSHEET_TYPE.format("worksheet"), empty)
        number = max([whole_number(tab, "sheetId", 0) for tab in self._tabs()], default=0) + 1
        tab = add_child(section(root, "sheets"), "sheet", name=encode_units(name), sheetId=str(number))
        tab.set(f"{{{parts.relationship_namespace}}}id", link_id)
        sheet = self.attach_sheet(name, part)
        sheet.moved = True
        return sheet

    def _drop_titles(self) -> None:
        """The file's properties may list the sheets' names, which must not outlive them."""
        for part in self.parts.related("", "extended-properties"):
            for titles in self.parts.tree(part).findall("{*}TitlesOfParts"):
                self.parts.edit(part).remove(titles)

    def rename_sheet(self, sheet: Sheet, name: str) -> None:
        """Only its tab."""
        self.parts.edit(self.part)
        self._tabs()[sheet.position].set("name", encode_units(name))
        self._drop_titles()
        del self._by_name[sheet.name.lower()]
        sheet.name, self._by_name[name.lower()] = name, sheet

    def is_visible(self, sheet: Sheet) -> bool:
        return self._tabs()[sheet.position].get("state", "visible") == "visible"

    def _remove_tabs(self, gone: Collection[Sheet]) -> None:
        """With their own names and tables."""
        root, tabs = self.parts.edit(self.part), self._tabs()
        kept = [sheet for sheet in self.sheets if sheet not in gone]
        positions = {str(sheet.position): str(position) for position, sheet in enumerate(kept)}
        first_visible = next((at for at, sheet in enumerate(kept) if self.is_visible(sheet)), 0)
        for name in root.findall("{*}definedNames/{*}definedName[@localSheetId]"):
            if name.get("localSheetId") in positions:
                name.set("localSheetId", positions[name.get("localSheetId")])
            else:
                _remove_name(name)
        for view in root.iterfind("{*}bookViews/{*}workbookView"):
            view.set("activeTab", positions.get(view.get("activeTab", "0"), str(first_visible)))
            view.attrib.pop("firstSheet", None)
        for sheet in gone:
            tabs[sheet.position].getparent().remove(tabs[sheet.position])
        self.parts.unlink(self.part, [relationship_id(tabs[sheet.position]) for sheet in gone])
        self._drop_titles()
        self.sheets, self._by_name = [], {}
        for position, sheet in enumerate(kept):
            self.add(sheet).position = position
        self.tables = {key: table for key, table in self.tables.items() if table.sheet not in gone}
        self.read_names()

    def read_tables(self, sheet: Sheet) -> None:
        for key in [key for key, table in self.tables.items() if table.sheet is sheet]:
            del self.tables[key]
        for part in self.parts.related(sheet.part, "table"):
            table = Table.read(sheet, part, self.parts.tree(part))
            self.tables[table.name.lower()] = table

    def tables_of(self, sheet: Sheet) -> list[Table]:
        return [table for table in self.tables.values() if table.sheet is sheet]

    def _read_name(self, element: Element) -> tuple[tuple[Sheet | None, str], DefinedName]:
        owner = self.sheets[int(element.get("localSheetId"))] if element.get("localSheetId") else None
        name = element.get("name", "").removeprefix("_xlnm.")
        return (owner, name.lower()), DefinedName(name, decode_units(element.text or "#REF!"), is_on(element, "hidden"))

    def name_elements(self) -> list[Element]:
        return self.parts.tree(self.part).findall("{*}definedNames/{*}definedName")

    def read_names(self) -> None:
        self.names = dict(map(self._read_name, self.name_elements()))

    def define_name(self, name: str, formula: str, sheet: Sheet | None = None, hidden: bool = False) -> None:
        """`sheet` is the one to which the name belongs, if any. The formula is as the file stores it."""
        root, key = self.parts.edit(self.part), (sheet, name.removeprefix("_xlnm.").lower())
        elements = (
            [each for each in self.name_elements() if self._read_name(each)[0] == key] if key in self.names else []
        )
        if not elements:
            attributes = ({"localSheetId": str(sheet.position)} if sheet else {}) | ({"hidden": "1"} if hidden else {})
            elements = [add_child(section(root, "definedNames"), "definedName", name=name, **attributes)]
        for element in elements:
            element.text = encode_units(formula)
        self.names[key] = self._read_name(elements[-1])[1]

    def remove_names(self, chosen: Callable[[Sheet | None, DefinedName], bool]) -> None:
        for element in self.name_elements():
            (owner, _), name = self._read_name(element)
            if chosen(owner, name):
                self.parts.edit(self.part)
                _remove_name(element)
        self.read_names()

    def link_parts(self) -> dict[str, str]:
        return link_parts(self.parts, self.part)

    def link(self, number: str) -> Scope | None:
        """The values of the workbook that formulas call `[number]`."""
        if number not in self.links:
            part = self.link_parts().get(number)
            try:
                self.links[number] = read_link(self.parts.tree(part), self.environment.pool) if part else None
            except (ValueError, IndexError) as error:
                raise InputError(f"{part}: {error}") from None
            if number in self.supplies and (stored := self.links[number]):
                self.links[number] = supplied_link(self.supplies[number], stored, self.environment.pool)
        return self.links[number]


def _remove_name(element: Element) -> None:
    """The schema allows no empty list of names."""
    names = element.getparent()
    names.remove(element)
    if not len(names):
        names.getparent().remove(names)
