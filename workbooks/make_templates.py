"""Write sales.xlsx, march.csv and invoice.xlsx for docs/editing.md: python workbooks/make_templates.py"""

from datetime import date
from pathlib import Path

from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side

import xlstat_py as xl

HERE = Path(__file__).parent
MONEY, BOLD, RIGHT = "#,##0.00", Font(bold=True), Alignment("right")
HEADING = {"font": Font(bold=True, color="FFFFFFFF"), "fill": PatternFill("solid", "FF1F3A5F")}
RULE = Border(top=Side("thin"))
FEBRUARY = [("Tea", 120, 4.5), ("Coffee", 90, 7.2), ("Cocoa", 40, 5.8)]
MARCH = [("Tea", 135, 4.5), ("Coffee", 110, 7.2), ("Cocoa", 35, 5.8), ("Chai", 60, 5.1), ("Mate", 25, 6.4)]


def sales():
    book = xl.Workbook()
    book.add_sheet("Month")
    book["A1"] = [["Date", "Product", "Qty", "Price", "Amount"], *[[date(2027, 2, 28), *row, None] for row in FEBRUARY]]
    book.add_table("A1:E4", "Sales")
    book["E2:E4"] = "=[@Qty]*[@Price]"
    book["A6"], book["E6"] = "Total", "=SUM(E2:E4)"
    book.define_name("Total", "=Month!$E$6")
    book.format("A1:E1", width=13, **HEADING)
    book.format("C1:E1", alignment=RIGHT)
    book.format("A2:A4", alignment=Alignment("left"))
    book.format("D2:E6", number=MONEY)
    book.format("A6:E6", font=BOLD, border=RULE)
    chart = BarChart()
    chart.add_data(Reference(range_string="Month!E1:E4"), titles_from_data=True)
    chart.set_categories(Reference(range_string="Month!B2:B4"))
    chart.legend, chart.width, chart.height = None, 12, 5.5
    book.add_chart(chart, "A8")
    book.save(HERE / "sales.xlsx")
    lines = ["Date,Product,Qty,Price", *[",".join(map(str, ["2027-03-31", *row])) for row in MARCH]]
    (HERE / "march.csv").write_text("\n".join(lines) + "\n")


def invoice():
    book = xl.Workbook()
    book.add_sheet("Invoice")
    book["A1"], book["A3"] = "Invoice", [["Customer"], ["Date"]]
    book["A6"] = [["Item", "Qty", "Price", "Amount"]]
    book["D7:D9"] = "=B7*C7"
    book["C10"] = [["Net", "=SUM(D7:D9)"], ["VAT 20%", "=ROUND(D10*0.2,2)"], ["Total", "=D10+D11"]]
    book["A14"] = "Payable within 30 days."
    for name, cells in {"Customer": "$B$3", "Issued": "$B$4", "Lines": "$A$7:$D$9", "Due": "$D$12"}.items():
        book.define_name(name, f"=Invoice!{cells}")
    book.format("A1", font=Font(size=20, bold=True), width=26, height=30)
    book.format("B3:B4", alignment=Alignment("left"))
    book.format("A6:D6", **HEADING)
    book.format("B6:D12", alignment=RIGHT, width=13)
    book.format("C7:D12", number=MONEY)
    book.format("A10:D10", border=RULE)
    book.format("C12:D12", font=BOLD)
    book.save(HERE / "invoice.xlsx")


if __name__ == "__main__":
    sales()
    invoice()
