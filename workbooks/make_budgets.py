"""Write budget_v1.xlsx and budget_v2.xlsx, which docs/review.md compares: python workbooks/make_budgets.py"""

from pathlib import Path

from openpyxl.styles import Font

import xlstat_py as xl

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun"]


def first_version() -> xl.Workbook:
    book = xl.Workbook()
    book.add_sheet("Inputs")
    book["Inputs!A1"] = [["Price", 25], ["Unit cost", 14], ["Rent", 3000], ["Wages", 6000]]
    for row, name in enumerate(["Price", "Unit_cost", "Rent", "Wages"], 1):
        book.define_name(name, f"=Inputs!$B${row}")
    book.add_sheet("Plan")
    book["Plan!A1"] = [["Month", "Units", "Sales", "Costs", "Profit"]]
    book["Plan!A2"] = [[month, 900 + 50 * at] for at, month in enumerate(MONTHS)]
    book["Plan!C2:C7"], book["Plan!D2:D7"], book["Plan!E2:E7"] = "=B2*Price", "=B2*Unit_cost+Rent+Wages", "=C2-D2"
    book["Plan!A9"] = [["Total profit", "=SUM(E2:E7)"], ["Mean sales", "=AVERAGE(C2:C7)"]]
    book.format("Plan!B2:E10", number="#,##0")
    book.format("Plan!A1:E1", font=Font(bold=True), width=13)
    return book


def second_version() -> xl.Workbook:
    """With a new price, a title, and three slips."""
    book = first_version()
    book["Price"] = 26
    book["Plan!C4"] = 25000
    book["Plan!D6"] = "=B6*Unit_cost+Rent"
    book["Plan!B9"] = "=SUM(E2:E6)"
    book.insert_rows("Plan!1:2")
    book["Plan!A1"] = "First half of 2027"
    book.rename_sheet("Plan", "Budget")
    return book


if __name__ == "__main__":
    first_version().save(Path(__file__).with_name("budget_v1.xlsx"))
    second_version().save(Path(__file__).with_name("budget_v2.xlsx"))
