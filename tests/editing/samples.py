"""A workbook with one of everything that names cells."""

import io
import re
import warnings

import openpyxl
import xlsxwriter

import xlstat_py as xl
from tests.packages import unzipped


def everything():
    """On Plan, rows 2 to 5 of A:C are data, and row 6 has their totals. Sales is a table on Data, with totals."""
    made = xlsxwriter.Workbook(data := io.BytesIO())
    plan, other, sheet = made.add_worksheet("Plan"), made.add_worksheet("My view"), made.add_worksheet("Data")
    money, bold = made.add_format({"num_format": "0.00"}), made.add_format({"bold": True})
    plan.write_row("A1", ["Item", "Qty", "Running"], bold)
    for row in range(2, 6):
        plan.write_row(f"A{row}", [f"item {row}", row * 10], money)
        plan.write_formula(f"C{row}", f"=SUM(B$2:B{row})", money)
    plan.write_row("A6", ["Total", "=SUM(B2:B5)"], bold)
    plan.write_rich_string("A8", "plain ", bold, "loud")
    plan.merge_range("A9:C10", "merged", bold)
    plan.write_url("A11", "internal:Plan!B6", string="to the total")
    plan.write_array_formula("A13:A14", "{=B2:B3*2}")
    plan.write_comment("B4", "a note")
    plan.set_row(4, 30)
    plan.set_row(7, None, None, {"hidden": True})
    plan.set_column("B:B", 20)
    plan.freeze_panes(1, 1)
    plan.autofilter("A1:C5")
    plan.conditional_format("B2:B5", {"type": "formula", "criteria": "=B2>$B$6/4", "format": bold})
    plan.conditional_format("C2:C5", {"type": "data_bar", "bar_solid": True})
    plan.data_validation("A2:A5", {"validate": "list", "source": "=$A$2:$A$5"})
    plan.add_sparkline("C6", {"range": "Plan!B2:B5"})
    plan.print_area("A1:C6")
    plan.set_h_pagebreaks([7])
    chart = made.add_chart({"type": "column"})
    chart.add_series({"categories": "=Plan!$A$2:$A$5", "values": "=Plan!$B$2:$B$5"})
    plan.insert_chart("B16", chart)
    other.write_column("A1", ["=Plan!B6", "=Plan!B4", "=SUM(Plan!B:B)", "=SUM(Plan:Data!B2)", "=SUM(Quantities)"])
    other.write_column("C1", ["=SUM(Sales[Amount])", "=SUM(Data!$B$2:$B$4)", "=ROWS(Sales)"])
    made.define_name("Quantities", "=Plan!$B$2:$B$5")
    columns = [
        {"header": "Item", "total_string": "Total"},
        {"header": "Qty", "format": money},
        {"header": "Price"},
        {"header": "Amount", "formula": "=[@Qty]*[@Price]", "total_function": "sum"},
    ]
    rows = [["a", 1, 10], ["b", 2, 10], ["c", 3, 10]]
    sheet.add_table("A1:D5", {"name": "Sales", "data": rows, "columns": columns, "total_row": True})
    sheet.write("A7", "a footnote")
    made.close()
    return xl.load(data.getvalue())


def opened(book):
    with warnings.catch_warnings(action="ignore"):  # Of the extensions that it does not know.
        return openpyxl.load_workbook(io.BytesIO(book.to_bytes()), rich_text=True)


def found(book, part, pattern):
    return re.findall(pattern, unzipped(book.to_bytes())[f"xl/{part}"].decode())
