"""The words of a report. The code has them in English, and a table gives each other language."""

from __future__ import annotations

from ..layout.sheets import Typeface

FONTS = {"en": Typeface("Calibri", 11), "zh": Typeface("Microsoft YaHei", 10)}
"""The languages, with a typeface for each."""


def translate(template: str, lang: str) -> str:
    if lang == "en":
        return template
    from .chinese import CHINESE

    return CHINESE[template]
