"""The East Asian numerals of [DBNum1] to [DBNum3]: plain, as on a cheque, and full-width."""

from __future__ import annotations

from typing import NamedTuple

from .tokens import Section


class Numerals(NamedTuple):
    digits: str
    places: str
    """Ten, hundred and thousand."""
    myriads: str
    """Ten thousand, and its square and cube."""
    marks_gaps: bool = True
    """Whether a zero stands for places that are passed over, as in 一百〇五."""
    bare_places: bool = False
    """Whether one hundred is 百 alone."""

    def transcribe(self, text: str) -> str:
        """Digit by digit."""
        return text.translate(dict(zip(b"0123456789", self.digits, strict=True)))

    def spell(self, text: str) -> str:
        """A number such as 1234.5, with the names of its places."""
        whole, point, decimals = text.partition(".")
        if "E" in text or len(whole) > 4 * (len(self.myriads) + 1) or not int(whole):
            return self.transcribe(text)
        spelled, gap = "", False
        for at, digit in enumerate(whole):
            myriad, place = divmod(len(whole) - 1 - at, 4)
            if digit != "0":
                spelled += "0" if gap and self.marks_gaps else ""
                spelled += "" if digit == "1" and place and self.bare_places else digit
                spelled += self.places[place - 1] if place else ""
            gap = digit == "0"
            if myriad and not place and int(whole[max(0, at - 3) : at + 1]):
                spelled, gap = spelled + self.myriads[myriad - 1], False
        return self.transcribe(spelled + point + decimals)

    def spell_field(self, text: str) -> str:
        """A field of a date, in which twelve is 十二 and not 一十二."""
        if text.startswith("0") or self.digits == _FULL_WIDTH:
            return self.transcribe(text)
        return self.spell(text).replace("一十", "十", len(text) == 2)


_FULL_WIDTH, _PLAIN = "０１２３４５６７８９", "〇一二三四五六七八九"
CHINESE = {
    1: Numerals(_PLAIN, "十百千", "万亿兆"),
    2: Numerals("零壹贰叁肆伍陆柒捌玖", "拾佰仟", "万亿兆"),
    3: Numerals(_FULL_WIDTH, "十百千", "万亿兆"),
}
JAPANESE = {
    1: Numerals(_PLAIN, "十百千", "万億兆", marks_gaps=False, bare_places=True),
    2: Numerals("〇壱弐参四伍六七八九", "拾百阡", "萬億兆", marks_gaps=False),
    3: Numerals(_FULL_WIDTH, "十百千", "万億兆", marks_gaps=False, bare_places=True),
}


def numerals_of(section: Section) -> Numerals | None:
    """They are those of simplified Chinese unless the section, or failing a tag its region, is Japanese."""
    return (JAPANESE if (section.locale.language or section.region.language) == "ja" else CHINESE).get(section.numerals)
