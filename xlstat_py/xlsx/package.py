"""The zip container: its parts, and a copy of it with some parts replaced."""

import struct
from collections.abc import Container, Iterable, Mapping, Sequence
from typing import IO, Any, NamedTuple

from isal import isal_zlib

from ..model.document.parts import part_key
from ..values.errors import InputError
from .encryption import COMPOUND_FILE, is_encrypted
from .zip_records import DEFLATED, ENCRYPTED, STORED, Member, packed_start, read_directory, write_zip

APPLICATION = "xlstat"
"""Our name in `workbook.xml`."""
MAX_UNPACKED_BYTES = 4 << 30
_ANY_RATIO_BYTES, _MOST_RATIO = 64 << 20, 150
"""Sheets shrink to about a tenth. A large part that shrinks far more is made to exhaust memory."""
_LAST_BLOCK = b"\x03\x00"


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
            members, self._comment = read_directory(data)
        except (struct.error, ValueError, OverflowError):
            cause = "the file is truncated or damaged" if data.startswith(b"PK") else "this is not an .xlsx workbook"
            raise InputError(cause if data else "the file is empty") from None
        self.data = data
        # Part names are compared without regard to case.
        self._members = {part_key(member.name): member for member in members}
        if sum(member.size for member in self._members.values()) > MAX_UNPACKED_BYTES:
            raise InputError(f"the workbook unpacks to more than {MAX_UNPACKED_BYTES >> 30} GB")
        if any(member.flags & ENCRYPTED for member in self._members.values()):
            raise InputError("the workbook is encrypted; save a copy without a password")

    def __reduce__(self) -> "tuple[type[Package], tuple[bytes]]":
        return Package, (self.data,)

    def names(self) -> Iterable[str]:
        return self._members

    def __contains__(self, part: str) -> bool:
        return part_key(part) in self._members

    def _packed(self, member: Member) -> memoryview:
        start = packed_start(self.data, member)
        if start is None or start + member.packed_size > len(self.data):
            raise InputError(f"the file is damaged: {member.name} cannot be found in it")
        return memoryview(self.data)[start : start + member.packed_size]

    def require(self, part: str) -> None:
        if part not in self:
            raise InputError(f"the file is damaged: {part} is missing")

    def read(self, part: str) -> bytes:
        self.require(part)
        member = self._members[part_key(part)]
        packed = self._packed(member)
        if member.size > max(_ANY_RATIO_BYTES, _MOST_RATIO * len(packed)):
            raise InputError(f"{part} unpacks to {member.size >> 20:,} MB, more than {_MOST_RATIO} times its size")
        try:
            if member.method == STORED:
                data = bytes(packed)
            else:
                data = isal_zlib.decompressobj(-15).decompress(packed, member.size + 1)
        except isal_zlib.error:  # type: ignore[misc]
            data = b"?"
        if len(data) != member.size or isal_zlib.crc32(data) != member.crc:
            raise InputError(f"the file is damaged: {part} cannot be unpacked")
        return data

    def write(self, target: IO[bytes], parts: Mapping[str, Iterable[Deflated]], removed: Container[str]) -> None:
        """Copy the package with parts replaced, added or, by key, removed. Others are not even recompressed."""
        wanted = {part_key(part): part for part in parts}

        def written(key: str) -> tuple[Member, Sequence[bytes | memoryview]]:
            member = self._members.get(key) or Member(wanted[key])
            return _gathered(member, parts[wanted[key]]) if key in wanted else (member, [self._packed(member)])

        keys = [key for key in {**self._members, **wanted} if key in wanted or key not in removed]
        write_zip(target, map(written, keys), self._comment)


def _gathered(member: Member, pieces: Iterable[Deflated]) -> tuple[Member, list[bytes]]:
    packed, crc, size = [], 0, 0
    for piece in pieces:
        crc, size = isal_zlib.crc32(piece.plain, crc), size + len(piece.plain)
        packed.append(piece.packed)
    packed.append(_LAST_BLOCK)
    return Member(member.name, DEFLATED, crc, sum(map(len, packed)), size, member.modified), packed


def is_package(data: bytes) -> bool:
    """Whether the bytes are an Office file, old or new, rather than text."""
    return data.startswith((b"PK\x03\x04", COMPOUND_FILE))
