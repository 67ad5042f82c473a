"""The code that TEXT takes is in the region's own letters and marks. A file stores every other code in English."""

from __future__ import annotations

import re
from functools import lru_cache

from ..errors import VALUE, Fail
from ..regions import CHINESE, JAPANESE, TRADITIONAL_CHINESE, US, Region

MINUTE = "\ue000"
"""Stands for the m of a region in which minutes have a letter of their own."""
_PLACE_OF_MINUTES = 4
_GENERAL = "general|standaard|standard|est[aá]ndar|geral|generale|standardowy|genel|основной|g/標準|g/표준|g/通用格式"
_COLOURS = """schwarz blau zyan grün rot weiß gelb noir bleu vert rouge blanc jaune negro azul cian verde rojo blanco
    amarillo preto ciano vermelho branco amarelo nero blu celeste fucsia rosso bianco giallo zwart blauw cyaan groen
    rood wit geel czarny niebieski zielony czerwony biały żółty черный синий голубой зеленый фиолетовый красный белый
    желтый siyah mavi yeşil kırmızı beyaz sarı
    黒 青 水 緑 紫 赤 白 黄 검정 파랑 녹청 녹색 자홍 빨강 흰색 노랑 藍色 綠色 紅色 黃色"""
_PIECE = rf"""(?isx) (?P<kept>"[^"]*" | [\\_*]. | am/pm | a/p | 上午/下午 | (?<=[0\#?.,])e[-+])
    | (?P<general>(?:{_GENERAL})(?![a-z])) | \[(?P<bracket>[^\]]*)\] | !(?P<banged>.) | ."""


@lru_cache(maxsize=1024)
def in_english(code: str, region: Region) -> str:
    sections: list[list[re.Match[str]]] = [[]]
    for found in re.finditer(_PIECE, code):
        sections.append([]) if found[0] == ";" else sections[-1].append(found)
    return ";".join(_section(pieces, region) for pieces in sections)


def _letter(character: str, region: Region) -> str | None:
    """The English letter for one of the region's."""
    letters = region.letters
    at = letters.find(character) if character in letters else letters.lower().find(character.lower())
    return None if at < 0 else MINUTE if at == _PLACE_OF_MINUTES else US.letters[at]


def _section(pieces: list[re.Match[str]], region: Region) -> str:
    bare = "".join(piece[0] if piece.lastgroup is None else '"' for piece in pieces)
    is_date = any(_letter(character, region) for character in bare)
    return "".join(
        _whole_piece(piece, region) if piece.lastgroup else _character(bare, at, is_date, region)
        for at, piece in enumerate(pieces)
    )


def _whole_piece(piece: re.Match[str], region: Region) -> str:
    if piece["banged"]:
        # In East Asia an exclamation mark does the work of a backslash.
        escapes = region.code_page in (CHINESE, TRADITIONAL_CHINESE, JAPANESE)
        return "\\" + piece["banged"] if escapes else "!" + in_english(piece["banged"], region)
    if not (inner := piece["bracket"]):
        return "General" if piece["general"] else piece[0]
    if len(set(inner.lower())) == 1 and (letter := _letter(inner[0], region)):
        return f"[{letter.replace(MINUTE, 'm') * len(inner)}]"
    if inner[0] in "<>=":
        return piece[0].replace(region.decimal, ".")
    return "[black]" if inner.lower() in _COLOURS.split() else piece[0]


def _character(bare: str, at: int, is_date: bool, region: Region) -> str:
    character = bare[at]
    if letter := _letter(character, region):
        return letter
    if character.lower() in US.letters:
        return "\\" + character
    if is_date:
        starts_fraction = character == region.decimal and bare[at + 1 : at + 2] == "0"
        return "." if starts_fraction else "\\" + character if character in ".,/" else character
    if character == region.decimal:
        return "."
    if character.isspace() and region.group.isspace():
        is_between_digits = re.fullmatch("[0#].[0#]", bare[max(at - 1, 0) : at + 2]) and "/" not in bare
        return "," if is_between_digits else character
    if character == region.group:
        return ","
    if character == region.date_separator == "." and re.fullmatch("[0#?]", bare[at + 1 : at + 2]):
        raise Fail(VALUE)  # It makes the section a date, which can have no digits.
    return "\\" + character if character in ".," else character
