"""Text as the format spells it: XML's escapes, `_xHHHH_` escapes, and rich text."""

from __future__ import annotations

import re

import numpy as np

from ...model.document.trees import Element, parse_streaming, parse_xml
from ...model.document.units import decode_units, encode_units
from ...values.errors import InputError

_ENTITIES = {b"&quot;": b'"', b"&apos;": b"'", b"&lt;": b"<", b"&gt;": b">", b"&amp;": b"&"}
_CONTROLS = bytes(set(range(32)) - set(b"\t\n\r"))
_FORBIDDEN = (b"]]>", "\ufffe".encode(), "\uffff".encode())
_OTHER_ENTITY = rb"&(?!(?:quot|apos|lt|gt|amp);)"
_ANY_ENTITY = rb"&[^;&]{0,10};?"
_UNIT = rb"_x[0-9A-Fa-f]{4}_"
_WORTH_AN_ARRAY = 4096
_WHOLE_TREE_BYTES = 64 << 20
"""A tree is faster than a stream, but takes ten times the size of its text."""
_PLAIN_RUN = re.compile(rb'<t(?: xml:space="preserve")?>([^<]*)</t>')


def _entity(match: re.Match[bytes]) -> bytes:
    try:
        return _ENTITIES.get(match[0]) or parse_xml(b"<t>%b</t>" % match[0], "").text.encode()
    except InputError:
        raise InputError(f"{match[0].decode(errors='replace')!r} is not well-formed XML") from None


def _is_well_formed(data: bytes) -> bool:
    """One byte is found many times faster than several, and NumPy finds a low one faster still."""
    may_have_controls = len(data) < _WORTH_AN_ARRAY or np.frombuffer(data, np.uint8).min() < ord(" ")
    if may_have_controls and len(data.translate(None, _CONTROLS)) < len(data):
        return False
    return not any(text[-1] in data and text in data for text in _FORBIDDEN)


def unescape_xml(data: bytes) -> bytes:
    if not _is_well_formed(data):
        raise InputError("its text is not well-formed XML")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"&" not in data:
        return data
    if re.search(_OTHER_ENTITY, data):
        return re.sub(_ANY_ENTITY, _entity, data)
    for entity, character in _ENTITIES.items():
        data = data.replace(entity, character)
    return data


def unescape_many(spelled: bytes, end: bytes) -> bytes:
    """From texts that each end in `<` to plain UTF-8 in which each ends in `end`, a byte that UTF-8 does not have."""
    spelled.decode()  # Bytes that are not UTF-8 would be taken for the marks between texts.
    texts = unescape_xml(spelled.replace(b"<", end))
    if b"_" not in texts or not re.search(_UNIT, texts):
        return texts
    return end.join(decode_units(text.decode()).encode("utf-8", "surrogatepass") for text in texts.split(end))


def read_text(data: bytes) -> str:
    return decode_units(unescape_xml(data).decode())


def escape_xml(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def write_text(text: str) -> bytes:
    return escape_xml(encode_units(text)).encode()


def write_texts(texts: list[str]) -> list[bytes]:
    """`write_text` for many, which are escaped as one string where they can be."""
    together = " ".join(texts)
    if "_x" in together or not together.isprintable() or not texts:
        return list(map(write_text, texts))
    return escape_xml("\0".join(texts)).encode().split(b"\0")


def rich_text(item: Element) -> str:
    """The text of an `si` or `is` element, without its phonetic guide."""
    if len(item) == 1 and (only := item[0]).tag.endswith("}t"):
        return decode_units(only.text or "")
    runs = [
        *item.iterchildren("{*}t"),
        *[run for each in item.iterchildren("{*}r") for run in each.iterchildren("{*}t")],
    ]
    return decode_units("".join([run.text or "" for run in runs]))


def inline_text(content: bytes) -> str:
    """The text of what stands inside an `is` element."""
    plain = _PLAIN_RUN.fullmatch(content)
    return read_text(plain[1]) if plain else rich_text(parse_xml(b"<is>%b</is>" % content, "an inline string"))


def _is_rich(item: Element) -> bool:
    return next(item.iter("{*}r", "{*}rPh"), None) is not None


def _streamed_strings(data: bytes, part: str) -> tuple[list[str], list[int]]:
    texts: list[str] = []
    rich: list[int] = []

    def read(item: Element) -> None:
        rich.extend([len(texts)] * _is_rich(item))
        texts.append(rich_text(item))
        if (previous := item.getprevious()) is not None:
            item.getparent().remove(previous)

    parse_streaming(data, part, "si", read)
    return texts, rich


def shared_strings(data: bytes, part: str) -> tuple[list[str], list[int]]:
    """The texts, and the indexes of those that have fonts or a phonetic guide of their own."""
    if len(data) > _WHOLE_TREE_BYTES:
        return _streamed_strings(data, part)
    root = parse_xml(data, part)
    rich = {found.getparent() for found in root.iter("{*}r", "{*}rPh")}
    if not rich and len(texts := [run.text or "" for run in root.iter("{*}t")]) == len(root):
        return list(map(decode_units, texts)) if "_x" in "".join(texts) else texts, []
    items = list(root.iterchildren("{*}si"))
    return list(map(rich_text, items)), [at for at, item in enumerate(items) if item in rich]
