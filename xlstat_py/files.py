"""Read and write whole files, with errors that name them."""

from __future__ import annotations

import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, TypeAlias

from .values.errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]
_ZIP = b"PK"
_BUFFER_BYTES = 1 << 16


@contextmanager
def naming(subject: object) -> Iterator[None]:
    """Put the file or the cell in front of any complaint about it."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{subject}: {error}" if subject else str(error)) from None
    except OSError as error:
        raise InputError(f"{subject}: {(error.strerror or str(error)).lower()}") from None


def contents_of(source: Any) -> Any:
    """What a path, a file object or an openpyxl workbook holds. Anything else is its own content."""
    if isinstance(source, str | os.PathLike):
        return Path(source).read_bytes()
    if hasattr(source, "worksheets"):
        source.save(buffer := io.BytesIO())
        return buffer.getvalue()
    if not callable(getattr(source, "read", None)):
        return source
    rest = source.read()
    if rest[:2] != _ZIP and getattr(source, "seekable", bool)() and source.tell() > len(rest):
        # A buffer that has just been written stands at its end, and a workbook cannot be read from its middle.
        source.seek(0)
        whole = source.read()
        return whole if not rest or whole[:2] == _ZIP else rest
    return rest


@contextmanager
def replacing(path: PathLike) -> Iterator[IO[bytes]]:
    """A file that takes the path's place only when it is complete, with the permissions of what it replaces."""
    with naming(path):
        target = os.path.realpath(path) if os.path.islink(path) else os.fspath(path)
        old, folder = os.stat(target) if os.path.exists(target) else None, os.path.dirname(target)
        if (old and not stat.S_ISREG(old.st_mode)) or not os.path.basename(target):
            raise InputError("this is a folder or a device, not a file")
        if old and not (old.st_mode & 0o222 and os.access(target, os.W_OK)):
            raise InputError("the file is read-only")
        if folder and not os.path.isdir(folder):
            raise InputError("its folder does not exist")
        partial = os.path.join(folder, f".xlstat-{os.urandom(6).hex()}.tmp")
        mode = old.st_mode & 0o777 if old else 0o666
        try:
            with open(partial, "xb", _BUFFER_BYTES, opener=lambda name, flags: os.open(name, flags, mode)) as file:
                yield file
                if old:
                    # Without this, a power cut could leave neither the old file nor the new one.
                    file.flush()
                    os.fsync(file.fileno())
            if old:
                os.chmod(partial, mode)
            os.replace(partial, target)
        except BaseException:
            Path(partial).unlink(missing_ok=True)
            raise
