import io

import openpyxl
import pytest

import xlstat_py as xl
from tests.packages import unzipped


@pytest.mark.parametrize(
    "edit",
    [
        lambda book: book.delete_rows("Staff!2:2"),
        lambda book: book.delete_sheet("Staff"),
        lambda book: book.replace("Staff!A2:B3", [["Kept", 3]]),
    ],
)
def test_deleted_text_leaves_the_file(edit):
    made = openpyxl.Workbook()
    made.active["A1"] = "Kept"
    staff = made.create_sheet("Staff")
    for row in (["Name", "Pay"], ["Secret", 1], ["Kept", 2]):
        staff.append(row)
    edit(book := xl.load(made))
    saved = book.to_bytes()
    assert not [name for name, content in unzipped(saved).items() if b"Secret" in content]
    assert openpyxl.load_workbook(io.BytesIO(saved))["Sheet"]["A1"].value == "Kept"
