"""Make a table, and keep its part in step with its header and its totals. Excel repairs one that disagrees."""

from __future__ import annotations

import posixpath
import re

from ..engine.calculator import Calculator
from ..model.blocks import Mode, owners_in
from ..model.document.order import section
from ..model.document.parts import SPREADSHEET_TYPE
from ..model.document.trees import add_child, namespace_of, parse_xml
from ..model.document.units import encode_units
from ..model.scope import Table
from ..model.sheet import Sheet
from ..syntax.address_text import parse_range
from ..syntax.addresses import MAX_ROWS, Rect
from ..syntax.renaming import Renaming
from ..syntax.rewriting import Change
from ..syntax.spelling import spelled_table_part
from ..syntax.tree import TableReference
from ..values.cells import Scalar
from ..values.coercion import to_text
from ..values.errors import ExcelError, InputError
from .cells import require_worksheet, set_values
from .following.everything import planned
from .following.ranges import pivot_locations
from .following.tables import column_elements, free_column_names
from .names import check_name
from .sheets import free_table_id
from .structure import carry_out

_LONGEST_HEADER = 255
_SUBTOTALS = dict(enumerate(["average", "countNums", "count", "max", "min", "", "stdDev", "", "sum", "var"], 101))


def column_names(values: list[Scalar]) -> list[str]:
    """What Excel makes of the cells of a header."""
    texts = [str(value) if isinstance(value, ExcelError) else to_text(value) for value in values]
    spare = free_column_names(texts)
    names, seen = [text or next(spare) for text in texts], set()
    for name in names:
        if name.strip().lower() in seen or len(name) > _LONGEST_HEADER:
            raise InputError(
                f"each column of a table needs its own name of at most {_LONGEST_HEADER} characters: {name!r}"
            )
        seen.add(name.strip().lower())
    return names


def _as_attribute(name: str) -> str:
    """Excel escapes the line breaks in a column's name."""
    return encode_units(name).replace("\n", "_x000a_")


def column_renaming(table: Table, names: list[str]) -> Change:
    columns = {old.strip().lower(): new for old, new in zip(table.columns, names, strict=True)}
    return Change(renaming=Renaming(columns={table.name.lower(): dict(columns)}))


def rename_columns(calculator: Calculator, table: Table, names: list[str]) -> None:
    book = calculator.book
    plan = planned(book, column_renaming(table, names))
    for column, name in zip(column_elements(book.parts.tree(table.part)), names, strict=True):
        plan.set(table.part, column, "name", _as_attribute(name))
    carry_out(calculator, plan)
    book.read_tables(table.sheet)


def declare_totals(calculator: Calculator, table: Table, cells: Rect) -> None:
    """Say in the table's part what these cells of its totals row now hold."""
    book, sheet = calculator.book, table.sheet
    columns = column_elements(book.parts.edit(table.part))
    for col in range(cells.left, min(cells.right, table.rect.left + len(columns))):
        column, name = columns[col - table.rect.left], table.columns[col - table.rect.left]
        column[:] = [child for child in column if not child.tag.endswith("}totalsRowFormula")]
        for attribute in ("totalsRowFunction", "totalsRowLabel"):
            column.attrib.pop(attribute, None)
        if block := book.block_at(sheet, cells.top, col):
            text, own = block.text(cells.top, col), spelled_table_part(TableReference(None, None, (), name, name))
            found = re.fullmatch(rf"SUBTOTAL\((\d+),{re.escape(table.name + own)}\)", text, re.IGNORECASE)
            column.set("totalsRowFunction", kind := (found and _SUBTOTALS.get(int(found[1]))) or "custom")
            if kind == "custom":
                place = len(column.findall("{*}calculatedColumnFormula"))
                array = {} if block.mode is Mode.PLAIN else {"array": "1"}
                add_child(column, "totalsRowFormula", place, **array).text = encode_units(text)
        elif isinstance(label := sheet.value(cells.top, col), str):
            column.set("totalsRowLabel", encode_units(label))


def obstacle(calculator: Calculator, sheet: Sheet, rect: Rect) -> str | None:
    """What in these cells could not be part of a table."""
    book, filters = calculator.book, sheet.outline.iterfind("{*}autoFilter")
    blocks = filter(None, map(book.blocks.get, owners_in(sheet, rect)))
    found = [
        *[(f"table {table.name}", table.rect) for table in book.tables_of(sheet)],
        *[("merged cells", merged) for merged in sheet.merged],
        *[("a pivot table", place) for *_, place in pivot_locations(sheet)],
        *[("an array", block.rect) for block in blocks if block.mode is not Mode.PLAIN and block.rect.size > 1],
        *[("the sheet's filter", place) for each in filters if (place := parse_range(each.get("ref", "")))],
    ]
    return next((f"{what} in {place}" for what, place in found if place.overlap(rect)), None)


def add_table(calculator: Calculator, sheet: Sheet, rect: Rect, name: str) -> None:
    """Its first row is the header, which must be up to date."""
    book, parts = calculator.book, calculator.book.parts
    require_worksheet(sheet)
    check_name(book, name)
    if any(key == name.lower() for _, key in book.names):
        raise InputError(f"{name} is a defined name already")
    header, rect = (
        rect._replace(bottom=rect.top + 1),
        rect._replace(bottom=min(max(rect.bottom, rect.top + 2), MAX_ROWS)),
    )
    if found := obstacle(calculator, sheet, rect):
        raise InputError(f"a table cannot overlap {found}")
    values = sheet.pool.unbox_all(sheet.read(header))
    shown = [text if type(value) is float else value for value, text in zip(values, sheet.shown(header), strict=True)]
    names = column_names(shown)
    set_values(calculator, sheet, header, sheet.pool.box_texts(names)[None, :])

    root = parse_xml(f'<table xmlns="{namespace_of(sheet.outline)}"/>'.encode(), "")
    root.attrib.update({"id": str(free_table_id(book)), "name": name, "displayName": name, "ref": str(rect)})
    add_child(root, "autoFilter", ref=str(rect))
    columns = add_child(root, "tableColumns", count=str(len(names)))
    for number, column in enumerate(names, 1):
        add_child(columns, "tableColumn", id=str(number), name=_as_attribute(column))
    add_child(root, "tableStyleInfo", name="TableStyleMedium2", showRowStripes="1")
    part = parts.free_name(posixpath.join(posixpath.dirname(book.part), "tables/table{}.xml"))
    link_id = parts.add(sheet.part, "table", part, SPREADSHEET_TYPE.format("table"), root)
    listed = section(sheet.edit_outline(), "tableParts")
    add_child(listed, "tablePart").set(f"{{{parts.relationship_namespace}}}id", link_id)
    listed.set("count", str(len(listed)))
    book.read_tables(sheet)
    book.redefined.add(name.lower())
    book.edited = True
    calculator.restart()
