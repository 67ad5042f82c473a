"""What belongs to a sheet as a whole: its view, merged cells, conditional formats and printing."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from ..model.book import Book
from ..model.document.order import add_section, section
from ..model.document.trees import Element, add_child
from ..model.document.units import encode_units
from ..model.sheet import Sheet
from ..model.styles import Look
from ..syntax.addresses import MAX_COLS, MAX_ROWS, Rect, cell_name, column_letters, quote_sheet


def _view(sheet: Sheet) -> Element:
    views = section(sheet.edit_outline(), "sheetViews")
    return views[0] if len(views) else add_child(views, "sheetView", workbookViewId="0")


def hide_grid(sheet: Sheet) -> None:
    _view(sheet).set("showGridLines", "0")


def freeze(sheet: Sheet, rows: int, cols: int) -> None:
    view = _view(sheet)
    del view[:]
    splits = {name: str(count) for name, count in (("xSplit", cols), ("ySplit", rows)) if count}
    active = "bottomRight" if rows and cols else "bottomLeft" if rows else "topRight"
    add_child(view, "pane", **splits, topLeftCell=cell_name(rows, cols), activePane=active, state="frozen")


def open_on(book: Book, sheet: Sheet) -> None:
    """Two sheets must never be selected at once, or what the user types would go to both."""
    for other in book.sheets:
        if other is not sheet and other.part and other.outline.find(".//{*}sheetView[@tabSelected]") is not None:
            for view in other.edit_outline().iterfind("{*}sheetViews/{*}sheetView"):
                view.attrib.pop("tabSelected", None)
    _view(sheet).set("tabSelected", "1")
    views = section(book.parts.edit(book.part), "bookViews")
    (views[0] if len(views) else add_child(views, "workbookView")).set("activeTab", str(sheet.position))


def hide(book: Book, sheet: Sheet) -> None:
    book.parts.edit(book.part).findall("{*}sheets/{*}sheet")[sheet.position].set("state", "hidden")


def color_tab(sheet: Sheet, color: str) -> None:
    section(section(sheet.edit_outline(), "sheetPr"), "tabColor").set("rgb", f"FF{color}")


def set_default_height(sheet: Sheet, points: float) -> None:
    section(sheet.edit_outline(), "sheetFormatPr").attrib.update(
        {"defaultRowHeight": f"{points:g}", "customHeight": "1"}
    )


def merge(sheet: Sheet, rects: Iterable[Rect]) -> None:
    for rect in rects:
        add_child(section(sheet.edit_outline(), "mergeCells"), "mergeCell", ref=str(rect))


def _add_rule(sheet: Sheet, rect: Rect, **attributes: str) -> Element:
    outline = sheet.edit_outline()
    priority = max(map(int, outline.xpath(".//*[local-name()='cfRule']/@priority")), default=0) + 1
    rules = add_section(outline, "conditionalFormatting", sqref=str(rect))
    return add_child(rules, "cfRule", **attributes, priority=str(priority))


def highlight(book: Book, sheet: Sheet, rect: Rect, condition: str, look: Look) -> None:
    """`condition` is a formula as the file stores it, for the first cell."""
    rule = _add_rule(sheet, rect, type="expression", dxfId=str(book.styles.differential(look)))
    add_child(rule, "formula").text = encode_units(condition)


def shade(sheet: Sheet, rect: Rect, stops: Mapping[float, str]) -> None:
    """A scale of two or three colours, each at a number."""
    scale = add_child(_add_rule(sheet, rect, type="colorScale"), "colorScale")
    for value in stops:
        add_child(scale, "cfvo", type="num", val=str(value))
    for color in stops.values():
        add_child(scale, "color", rgb=f"FF{color}")


def set_up_printing(
    book: Book,
    sheet: Sheet,
    *,
    landscape: bool,
    scale: int | None = None,
    titles: tuple[range, int] = (range(0), 0),
    breaks: tuple[Iterable[int], Iterable[int]] = ((), ()),
    areas: Sequence[Rect] = (),
) -> None:
    """On numbered pages of A4: one page wide, or at a `scale` in per cent.

    `titles` are the rows, and how many columns, that each page repeats. A new page starts at each of the rows and
    the columns of `breaks`, and with each of the `areas`, if only those are to be printed.
    """
    outline = sheet.edit_outline()
    margins = {"left": "0.5", "right": "0.5", "top": "0.5", "bottom": "0.75", "header": "0.3", "footer": "0.2"}
    section(outline, "pageMargins").attrib.update(margins)
    setup = {"paperSize": "9", "orientation": "landscape" if landscape else "portrait"}
    section(outline, "pageSetup").attrib.update(setup | ({"scale": str(scale)} if scale else {"fitToHeight": "0"}))
    if not scale:
        section(section(outline, "sheetPr"), "pageSetUpPr").set("fitToPage", "1")
    # Without the empty line below, LibreOffice cuts the feet off Chinese characters.
    add_child(section(outline, "headerFooter"), "oddFooter").text = "&L&A\n\u00a0&R&P / &N\n\u00a0"
    for name, lines, last in zip(("rowBreaks", "colBreaks"), breaks, (MAX_COLS - 1, MAX_ROWS - 1), strict=True):
        for line in lines:
            add_child(listed := section(outline, name), "brk", id=str(line), max=str(last), man="1")
            listed.attrib.update(dict.fromkeys(("count", "manualBreakCount"), str(len(listed))))
    if areas:
        corners = (f"${column_letters(a.left)}${a.top + 1}:${column_letters(a.right - 1)}${a.bottom}" for a in areas)
        book.define_name("_xlnm.Print_Area", ",".join(f"{quote_sheet(sheet.name)}!{each}" for each in corners), sheet)
    rows, cols = titles
    spans = ([f"$A:${column_letters(cols - 1)}"] if cols else []) + [f"${rows.start + 1}:${rows.stop}"] * bool(rows)
    if spans:
        book.define_name("_xlnm.Print_Titles", ",".join(f"{quote_sheet(sheet.name)}!{span}" for span in spans), sheet)
