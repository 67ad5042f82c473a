"""The format's own escape, `_xHHHH_`, for characters that XML cannot hold."""

from __future__ import annotations

import re

_UNITS = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
# Compiled on first use, which most workbooks never reach.
_UNWRITABLE = r"\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff"
_NEEDS_UNIT = rf"[{_UNWRITABLE}]|_(?=x[0-9A-Fa-f]{{4}}[_{_UNWRITABLE}])"


def decode_units(text: str) -> str:
    def units(match: re.Match[str]) -> str:
        return bytes.fromhex(match[0].replace("_x", "").replace("_", "")).decode("utf-16-be", "surrogatepass")

    return _UNITS.sub(units, text) if "_x" in text else text


def encode_units(text: str) -> str:
    if "_x" not in text and text.isprintable():
        return text
    return re.sub(_NEEDS_UNIT, lambda match: f"_x{ord(match[0]):04X}_", text)
