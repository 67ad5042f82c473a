import io
import pickle

import msoffcrypto
import pytest

import xlstat_py as xl
from tests.packages import package, read_back, rows
from tests.support import LOAN, inside, run
from xlstat_py.xlsx.encryption import Password, write_encrypted

SECRET = "sésame 42"


def opened(data):
    file = msoffcrypto.OfficeFile(io.BytesIO(data))
    file.load_key(password=SECRET, verify_password=True)
    file.decrypt(plain := io.BytesIO(), verify_integrity=True)
    return plain.getvalue()


@pytest.fixture(scope="module")
def locked():
    cells = rows(A1="x", B1="y", A2=1, B2=(0, "A2*2"), A3=2, B3=5, A4=4, B4=7)
    write_encrypted(io.BytesIO(package(cells)), Password(SECRET), data := io.BytesIO())
    return data.getvalue()


def test_it_opens_and_its_copies_are_saved_encrypted(locked):
    book = xl.load(locked, password=SECRET)
    book["A2"] = 4
    assert read_back(opened(pickle.loads(pickle.dumps(book.copy())).to_bytes()))["B2"] == 8
    assert SECRET not in repr(vars(inside(book))) + repr(book)


def test_a_plain_workbook_stays_plain():
    assert xl.load(LOAN, password=SECRET).to_bytes().startswith(b"PK")


def test_a_wrong_or_missing_password_or_a_damaged_file_is_a_clear_error(locked):
    with pytest.raises(xl.InputError, match=r"^a\.xlsx: the password is wrong$"):
        xl.load(locked, password="other", name="a.xlsx")
    with pytest.raises(xl.InputError, match=r"encrypted; open it with load\(\.\.\., password"):
        xl.load(locked)
    with pytest.raises(xl.InputError, match="damaged"):
        xl.load(locked.replace(b"keyData", b"keyDatx"), password=SECRET)


def test_commands_take_it_from_the_environment(locked, tmp_path, monkeypatch):
    (path := tmp_path / "a.xlsx").write_bytes(locked)
    monkeypatch.delenv("XLSTAT_PASSWORD", raising=False)
    result = run("recalc", path, "--in-place")
    assert result.exit_code == 2 and "set XLSTAT_PASSWORD" in result.stderr and path.read_bytes() == locked
    monkeypatch.setenv("XLSTAT_PASSWORD", SECRET)
    assert run("recalc", path, LOAN, "--out-dir", tmp_path / "out", "--jobs", 2).exit_code == 0
    assert read_back(opened((tmp_path / "out/a.xlsx").read_bytes()))["B2"] == 2
    assert (tmp_path / "out/loan.xlsx").read_bytes().startswith(b"PK")
    assert run("report", path, "-o", tmp_path / "report.xlsx", "--only", "summary").exit_code == 0
    assert len(xl.load(opened((tmp_path / "report.xlsx").read_bytes())).sheet_names) > 1
