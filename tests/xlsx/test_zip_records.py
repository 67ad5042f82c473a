"""Against the standard library's zipfile."""

import io
import zipfile
import zlib

import pytest

import xlstat_py as xl
from tests.packages import package, read_back, rows, unzipped
from xlstat_py.xlsx.zip_records import STORED, Member, read_directory, write_zip


def test_sizes_and_offsets_in_zip64_fields(monkeypatch):
    parts, data = unzipped(package(rows(A1=(0, "1+1")))), io.BytesIO()
    with monkeypatch.context() as patch:
        patch.setattr(zipfile, "ZIP64_LIMIT", 10)
        with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in parts.items():
                archive.writestr(name, content)
    assert b"PK\x06\x06" in data.getvalue()
    assert read_back(xl.load(data.getvalue()).to_bytes()) == {"A1": 2}


def test_names_dates_and_the_comment_survive_after_other_bytes():
    data = io.BytesIO(package(rows(A1=(0, "1+1"))))
    with zipfile.ZipFile(data, "a") as archive:
        archive.writestr(zipfile.ZipInfo("docs/données.txt", (2020, 5, 17, 9, 30, 2)), "é")
        archive.comment = b"a remark"
    with zipfile.ZipFile(io.BytesIO(xl.load(b"before" + data.getvalue()).to_bytes())) as saved:
        assert saved.testzip() is None
        assert (saved.comment, saved.read("docs/données.txt")) == (b"a remark", "é".encode())
        assert saved.getinfo("docs/données.txt").date_time == (2020, 5, 17, 9, 30, 2)


def test_more_members_than_the_old_directory_can_count():
    members = [(Member(str(number), STORED, zlib.crc32(b"x"), 1, 1), [b"x"]) for number in range(0x10001)]
    write_zip(data := io.BytesIO(), members, b"")
    with zipfile.ZipFile(data) as archive:
        assert (len(archive.infolist()), archive.read("65536")) == (0x10001, b"x")
    assert len(read_directory(data.getvalue())[0]) == 0x10001


def test_a_member_that_unpacks_to_over_4_gb_states_its_size():
    write_zip(data := io.BytesIO(), [(Member("large", packed_size=1, size=5 << 30), [b"x"])], b"")
    with zipfile.ZipFile(data) as archive:
        assert (archive.getinfo("large").file_size, archive.getinfo("large").compress_size) == (5 << 30, 1)


@pytest.mark.parametrize("byte", [0x00, 0xFF])
def test_any_damage_to_the_directory_is_harmless_or_refused(byte):
    data = package(rows(A1=(0, "1+1")))
    for at in range(data.index(b"PK\x01\x02"), len(data)):
        try:
            assert xl.load(data[:at] + bytes([byte]) + data[at + 1 :])["S!A1"] == 2
        except xl.InputError as error:
            assert str(error)
