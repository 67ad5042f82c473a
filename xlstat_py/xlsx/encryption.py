"""Workbooks that need a password to open ([MS-OFFCRYPTO] 2.3.4). Their plain package is only ever in memory."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Callable
from contextvars import ContextVar
from typing import IO

from ..values.errors import InputError

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_OF_EXCEL = "VelvetSweatshop"
"""Excel encrypts some protected workbooks with this, and opens them without asking."""
_MOST_ROUNDS = 10_000_000
_SHORTEST_PACKAGE = 4097
"""msoffcrypto-tool 6 garbles a shorter one."""


class Password:
    """No repr shows it, so neither does a traceback or a cluster's log."""

    def __init__(self, text: str) -> None:
        self.reveal = text.__str__

    def __reduce__(self) -> tuple[type[Password], tuple[str]]:
        return Password, (self.reveal(),)

    def __repr__(self) -> str:
        return "<password>"


ask: ContextVar[Callable[[], Password | None] | None] = ContextVar("ask", default=None)
"""Where the command line gets a password from, once a workbook turns out to need one."""


def is_encrypted(data: bytes) -> bool:
    return data.startswith(COMPOUND_FILE) and "EncryptedPackage".encode("utf-16-le") in data


def decrypted(data: bytes, password: str | None) -> tuple[bytes, Password | None]:
    """The package, and the password to save it with. A workbook that is not encrypted needs none and gets none."""
    if not isinstance(password, str | None):
        raise InputError("a password is text")
    if not is_encrypted(data):
        return data, None
    from msoffcrypto.exceptions import InvalidKeyError
    from msoffcrypto.format.ooxml import OOXMLFile

    asking, plain, damaged = ask.get(), io.BytesIO(), "the workbook is encrypted, and damaged or of an unknown kind"
    given = Password(password) if password else asking() if asking else None
    try:
        file = OOXMLFile(io.BytesIO(data))
        if file.info.get("spinValue", 0) > _MOST_ROUNDS:
            raise ValueError
        for key in filter(None, (given, Password(_OF_EXCEL))):
            try:
                file.load_key(password=key.reveal(), verify_password=True)
            except InvalidKeyError:
                continue
            file.decrypt(plain)
            return plain.getvalue(), key
    except MemoryError:
        raise
    except Exception:  # The library lets through whatever its parsers raise.
        raise InputError(damaged) from None
    how = "set XLSTAT_PASSWORD" if asking else "open it with load(..., password=...)"
    raise InputError("the password is wrong" if given else f"the workbook is encrypted; {how}")


def write_encrypted(package: io.BytesIO, password: Password, target: IO[bytes]) -> None:
    from msoffcrypto.format.ooxml import OOXMLFile

    if (lacking := _SHORTEST_PACKAGE - package.getbuffer().nbytes) > 0:
        with zipfile.ZipFile(package, "a") as archive:
            archive.comment += b" " * lacking
    OOXMLFile(package).encrypt(password.reveal(), target)
