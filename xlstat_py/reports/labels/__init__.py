"""The words of a report. The code has them in English, and a gettext catalogue gives each other language."""

from __future__ import annotations

from functools import cache
from importlib import resources

from ..layout.sheets import Typeface

FONTS = {"en": Typeface("Calibri", 11, 0.85), "zh": Typeface("Microsoft YaHei", 10, 1.0)}
"""The languages, with a typeface for each."""


@cache
def catalogue(lang: str) -> dict[str, str]:
    from babel.messages.pofile import read_po

    with resources.files(__name__).joinpath(f"{lang}.po").open("rb") as file:
        return {str(message.id): str(message.string) for message in read_po(file) if message.id}


def translate(template: str, lang: str) -> str:
    return template if lang == "en" else catalogue(lang).get(template) or template
