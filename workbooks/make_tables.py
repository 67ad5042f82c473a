"""Write cities.xlsx and towns.xlsx, the data of the report's examples: python workbooks/make_tables.py"""

from pathlib import Path

import numpy as np
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

import xlstat_py as xl

CITIES = [
    ["City 城市", "Built-up area 建成区面积", "Non-farm population 非农业人口"],
    ["Beijing 北京", 488, 699.7],
    ["Tianjin 天津", 378, 486.88],
    ["Shanghai 上海", 550, 923.19],
]
# Each indicator's mean, deviation and decimals, and its weights on wealth, density and age.
INDICATORS = {
    "Income": (34_000, 6_000, -1, (0.93, 0.05, 0.15)),
    "Graduates": (31, 8, 1, (0.85, 0.35, -0.15)),
    "Jobless": (6.5, 1.8, 1, (-0.8, 0.45, 0.0)),
    "Density": (2_600, 850, 0, (0.1, 0.93, -0.1)),
    "Transit use": (21, 7, 1, (0.4, 0.82, 0.1)),
    "Green space": (38, 10, 1, (0.3, -0.8, 0.25)),
    "Median age": (41, 4, 1, (-0.1, -0.5, 0.8)),
    "Rent": (880, 170, 0, (0.75, 0.55, -0.1)),
}


def towns() -> list[list[object]]:
    """Invented towns, whose indicators are three hidden factors and noise."""
    names = [
        start + end
        for start in ("Ash", "Elm", "Fair", "Holm", "Kings", "Mill", "Oak", "Stan")
        for end in ("by", "ford", "ton", "wick")
    ]
    random = np.random.RandomState(11)
    factors, columns = random.normal(size=(len(names), 3)), []
    for mean, deviation, decimals, weights in INDICATORS.values():
        noise = random.normal(size=len(names)) * np.sqrt(1 - np.sum(np.square(weights)))
        columns.append((mean + deviation * (factors @ weights + noise)).round(decimals).tolist())
    return [["Town", *INDICATORS], *map(list, zip(names, *columns, strict=True))]


def write(name: str, rows: list[list[object]], width: int) -> None:
    book, sheet, last = xl.Workbook(), name.title(), get_column_letter(len(rows[0]))
    book.add_sheet(sheet)
    book[f"{sheet}!A1"] = rows
    book.format(f"{sheet}!A1:{last}1", font=Font(bold=True), width=width)
    book.format(f"{sheet}!B1:{last}1", alignment=Alignment("right"))
    book.save(Path(__file__).with_name(f"{name}.xlsx"))


if __name__ == "__main__":
    write("cities", CITIES, 32)
    write("towns", towns(), 14)
