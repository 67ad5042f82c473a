"""The zip container: its parts, and a copy of it with some parts replaced."""

from __future__ import annotations

import io
import struct
import zipfile
from collections.abc import Container, Iterable, Mapping
from typing import IO, Any, NamedTuple

from isal import isal_zlib

from ..model.document.parts import part_key
from ..values.errors import InputError
from .encryption import COMPOUND_FILE, is_encrypted

APPLICATION = "xlstat"
"""Our name in `workbook.xml`."""
MAX_UNPACKED_BYTES = 4 << 30
_ANY_RATIO_BYTES, _MOST_RATIO = 64 << 20, 150
"""Sheets shrink to about a tenth. A large part that shrinks far more is made to exhaust memory."""
_LAST_BLOCK = b"\x03\x00"
_HEADER = struct.Struct("<26xHH")
"""What stands before a part's data ends with the lengths of its name and of its extra field."""


class Deflated(NamedTuple):
    """A piece of a part. Pieces are compressed apart, so that threads can share the work."""

    plain: Any
    packed: bytes


def deflate(data: Any) -> Deflated:
    packer = isal_zlib.compressobj(1, isal_zlib.DEFLATED, -15)
    return Deflated(data, packer.compress(data) + packer.flush(isal_zlib.Z_SYNC_FLUSH))


class Package:
    def __init__(self, data: bytes) -> None:
        if data.startswith(COMPOUND_FILE):
            if is_encrypted(data):
                raise InputError("the workbook is encrypted; save a copy without a password")
            raise InputError("this is an .xls or another old Office file; save it as .xlsx")
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            cause = "the file is truncated or damaged" if data.startswith(b"PK") else "this is not an .xlsx workbook"
            raise InputError(cause if data else "the file is empty") from None
        self.data, self._data = data, memoryview(data)
        # Part names are compared without regard to case.
        self._members = {part_key(member.filename): member for member in self._zip.infolist()}
        self.unpacked_size = sum(member.file_size for member in self._members.values())
        if self.unpacked_size > MAX_UNPACKED_BYTES:
            raise InputError(f"the workbook unpacks to more than {MAX_UNPACKED_BYTES >> 30} GB")
        if any(member.flag_bits & 1 for member in self._members.values()):
            raise InputError("the workbook is encrypted; save a copy without a password")

    def __reduce__(self) -> tuple[type[Package], tuple[bytes]]:
        return Package, (self.data,)

    def names(self) -> Iterable[str]:
        return self._members

    def __contains__(self, part: str) -> bool:
        return part_key(part) in self._members

    def _packed(self, member: zipfile.ZipInfo) -> memoryview:
        header = member.header_offset
        if not (0 <= header <= len(self.data) - _HEADER.size and self.data.startswith(b"PK\x03\x04", header)):
            raise InputError(f"the file is damaged: {member.filename} cannot be found in it")
        start = header + _HEADER.size + sum(_HEADER.unpack_from(self.data, header))
        if start + member.compress_size > len(self._data):
            raise InputError(f"the file is damaged: {member.filename} is cut short")
        return self._data[start : start + member.compress_size]

    def require(self, part: str) -> zipfile.ZipInfo:
        if (member := self._members.get(part_key(part))) is None:
            raise InputError(f"the file is damaged: {part} is missing")
        return member

    def read(self, part: str) -> bytes:
        member = self.require(part)
        packed = self._packed(member)
        if member.file_size > max(_ANY_RATIO_BYTES, _MOST_RATIO * len(packed)):
            raise InputError(f"{part} unpacks to {member.file_size >> 20:,} MB, more than {_MOST_RATIO} times its size")
        try:
            if member.compress_type == zipfile.ZIP_STORED:
                data = bytes(packed)
            else:
                data = isal_zlib.decompressobj(-15).decompress(packed, member.file_size + 1)
        except isal_zlib.error:  # type: ignore[misc]
            data = b"?"
        if len(data) != member.file_size or isal_zlib.crc32(data) != member.CRC:
            raise InputError(f"the file is damaged: {part} cannot be unpacked")
        return data

    def write(self, target: IO[bytes], parts: Mapping[str, Iterable[Deflated]], removed: Container[str]) -> None:
        """Copy the package with parts replaced, added or, by key, removed. Others are not even recompressed."""
        wanted = {part_key(part): part for part in parts}
        with zipfile.ZipFile(target, "w") as archive:
            archive.comment = self._zip.comment
            for key in {**self._members, **wanted}:
                old = self._members.get(key)
                member = _like(old) if old else zipfile.ZipInfo(wanted[key])
                if key in wanted:
                    _append(archive, member, _gather(member, parts[wanted[key]]))
                elif old and key not in removed:
                    _append(archive, member, [self._packed(old)])


def _like(old: zipfile.ZipInfo) -> zipfile.ZipInfo:
    """Without its place, its flags and its extra field, which belong to the file that it came from."""
    new = zipfile.ZipInfo(old.filename)
    new.date_time, new.comment, new.CRC = old.date_time, old.comment, old.CRC
    new.compress_type, new.compress_size, new.file_size = old.compress_type, old.compress_size, old.file_size
    new.create_system, new.external_attr = old.create_system, old.external_attr
    return new


def _gather(member: zipfile.ZipInfo, pieces: Iterable[Deflated]) -> list[bytes]:
    packed, member.CRC, member.file_size = [], 0, 0
    for piece in pieces:
        member.CRC = isal_zlib.crc32(piece.plain, member.CRC)
        member.file_size += len(piece.plain)
        packed.append(piece.packed)
    packed.append(_LAST_BLOCK)
    member.compress_type, member.compress_size = zipfile.ZIP_DEFLATED, sum(map(len, packed))
    return packed


def _append(archive: zipfile.ZipFile, member: zipfile.ZipInfo, packed: Iterable[bytes | memoryview]) -> None:
    """zipfile has no call that adds data already compressed, so this does what its own `mkdir` does."""
    file: Any = archive.fp
    member.header_offset, header = archive.start_dir, member.FileHeader()
    for piece in (header, *packed):
        file.write(piece)
    archive.filelist.append(member)
    archive.start_dir += len(header) + member.compress_size


def is_package(data: bytes) -> bool:
    """Whether the bytes are an Office file, old or new, rather than text."""
    return data.startswith((b"PK\x03\x04", COMPOUND_FILE))
