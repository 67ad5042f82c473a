"""The records of a zip file (PKWARE's APPNOTE, 4.3). `zipfile` cannot copy a member without unpacking it."""

import struct
from collections.abc import Iterable, Sequence
from struct import Struct
from typing import IO, NamedTuple

STORED, DEFLATED = 0, 8
ENCRYPTED, _UTF_8 = 1, 1 << 11
_LOCAL, _ENTRY, _END = Struct("<4sHHHLLLLHH"), Struct("<4sHHHHLLLLHHHHHLL"), Struct("<4sHHHHLLH")
_END_64, _LOCATOR = Struct("<4sQHHLLQQQQ"), Struct("<4sLQL")
_TOO_LARGE, _TOO_MANY = 0xFFFFFFFF, 0xFFFF
"""A field that holds this stands for a larger number, which Zip64 has elsewhere."""
_FIRST_DAY = 0x21 << 16


class Member(NamedTuple):
    name: str
    method: int = DEFLATED
    crc: int = 0
    packed_size: int = 0
    size: int = 0
    modified: int = _FIRST_DAY
    flags: int = 0
    offset: int = 0


def read_directory(data: bytes) -> tuple[list[Member], bytes]:
    """The members and the comment. Raises ValueError or struct.error."""
    end = data.rindex(b"PK\x05\x06", max(len(data) - _END.size - 0xFFFF, 0), len(data) - _END.size + 4)
    *_, size, stated, length = _END.unpack_from(data, end)
    comment = data[end + _END.size : end + _END.size + length]
    if end >= _LOCATOR.size + _END_64.size and data.startswith(b"PK\x06\x07", end - _LOCATOR.size):
        end -= _LOCATOR.size + _END_64.size
        *_, size, stated = _END_64.unpack_from(data, end)
    at, members = end - size, []
    # Offsets do not count anything that stands before the archive.
    shift = at - stated
    while at < end:
        mark, _, _, flags, method, modified, crc, packed, size, length, extra, remark, _, _, _, offset = (
            _ENTRY.unpack_from(data, at)
        )
        if mark != b"PK\x01\x02" or at < 0:
            raise ValueError
        at += _ENTRY.size + length
        spelled = data[at - length : at]
        name = spelled.decode("utf-8" if flags & _UTF_8 or spelled.isascii() else "cp437")
        if _TOO_LARGE in (size, packed, offset):
            size, packed, offset = _widened((size, packed, offset), data[at : at + extra])
        members.append(Member(name, method, crc, packed, size, modified, flags, offset + shift))
        at += extra + remark
    return members, comment


def _widened(fields: tuple[int, ...], extra: bytes) -> list[int]:
    while (header := struct.unpack_from("<HH", extra))[0] != 1:
        extra = extra[4 + header[1] :]
    wide = list(struct.unpack_from(f"<{fields.count(_TOO_LARGE)}Q", extra, 4))
    return [wide.pop(0) if field == _TOO_LARGE else field for field in fields]


def packed_start(data: bytes, member: Member) -> int | None:
    """Where its compressed bytes start, if its header is where the directory says."""
    if not 0 <= member.offset <= len(data) - _LOCAL.size:
        return None
    header = _LOCAL.unpack_from(data, member.offset)
    return member.offset + _LOCAL.size + header[-2] + header[-1] if header[0] == b"PK\x03\x04" else None


def _wide_fields(*numbers: int) -> bytes:
    return struct.pack(f"<HH{len(numbers)}Q", 1, 8 * len(numbers), *numbers)


def write_zip(
    target: IO[bytes], members: Iterable[tuple[Member, Sequence[bytes | memoryview]]], comment: bytes
) -> None:
    """Each member comes with its compressed bytes."""
    entries, at = [], 0
    for (name, method, crc, packed, size, modified, _, _), pieces in members:
        spelled, version, offset, in_header, in_entry = name.encode(), 20, at, b"", b""
        at += packed
        if max(size, packed, offset) >= _TOO_LARGE:
            version, in_header, in_entry = 45, _wide_fields(size, packed), _wide_fields(size, packed, offset)
            size = packed = offset = _TOO_LARGE
        facts = version, 0 if name.isascii() else _UTF_8, method, modified, crc, packed, size, len(spelled)
        target.write(header := _LOCAL.pack(b"PK\x03\x04", *facts, len(in_header)) + spelled + in_header)
        for piece in pieces:
            target.write(piece)
        entries.append(
            _ENTRY.pack(b"PK\x01\x02", version, *facts, len(in_entry), 0, 0, 0, 0, offset) + spelled + in_entry
        )
        at += len(header)
    directory, count = b"".join(entries), len(entries)
    size, ending = len(directory), b""
    if count >= _TOO_MANY or at + size >= _TOO_LARGE:
        ending = _END_64.pack(b"PK\x06\x06", _END_64.size - 12, 45, 45, 0, 0, count, count, size, at)
        ending += _LOCATOR.pack(b"PK\x06\x07", 0, at + size, 1)
        count, size, at = _TOO_MANY, _TOO_LARGE, _TOO_LARGE
    target.write(directory + ending + _END.pack(b"PK\x05\x06", 0, 0, count, count, size, at, len(comment)) + comment)
