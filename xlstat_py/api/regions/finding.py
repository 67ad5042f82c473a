"""Which region a workbook was calculated in: the one that we saved, or that its stored results or its hints show."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ...model.book import Book
from ...values.environment import Environment
from ...values.errors import InputError
from ...values.region_data import region_named
from ...values.regions import MAC_WESTERN, NO_BREAK_SPACE, US, WINDOWS_WESTERN, Doubt, Finding, Region
from ...xlsx.reading.reader import read_package
from ...xlsx.reading.region import hinted_region
from ...xlsx.reading.sources import Source
from ...xlsx.saved_region import is_ours, saved_region
from .chart_texts import by_chart_texts
from .witnesses import Hearing, Witness, suspects

USUAL_REGIONS = """en-US en-GB de-DE fr-FR es-ES es-MX pt-BR it-IT nl-NL pl-PL ru-RU tr-TR zh-CN zh-TW ja-JP ko-KR
    en-IN de-CH pt-PT fr-CA sv-SE da-DK nb-NO fi-FI cs-CZ hu-HU uk-UA bg-BG el-GR id-ID vi-VN th-TH"""


def find_region(book: Book, source: Source) -> Finding:
    if saved := saved_region(book):
        return saved
    if not source.sheets:
        return Finding()
    if (
        book.formulas_left_their_cells
        or book.redefined
        or any(s.moved and s.part in source.sheets for s in book.sheets)
    ):
        # The answer must not depend on what was changed before the question came up.
        with (environment := Environment(book.environment.now, limit=book.environment.meter.limit)).active():
            book = read_package(source.package.data, environment)[0]
    found = by_chart_texts(book, hinted_region(book))
    if not is_ours(book) and (cells := suspects(book)):
        hearing = Hearing(book)
        # What is too heavy to try is left to the hints.
        with suppress(InputError), hearing.environment.active(), hearing.environment.meter.allowing(book.cells_held):
            found = _by_stored_results(hearing, cells, found)
    return found


def _by_stored_results(hearing: Hearing, cells: list[Witness], hinted: Finding) -> Finding:
    """Another region wins only if it gives more of the stored results."""
    verdicts = hearing.witnesses(cells, hinted.region)
    found, witnesses = hinted, list(verdicts)
    for region in () if all(verdicts.values()) else _rivals(hinted.region):
        wrong = [cell for cell in witnesses if not verdicts[cell]]
        if not wrong:
            break
        if any(hearing.verdicts(wrong, region)):
            theirs = dict(zip(witnesses, hearing.verdicts(witnesses, region), strict=True))
            if sum(theirs.values()) > sum(verdicts.values()):
                example = hearing.label(next(cell for cell in wrong if theirs[cell]))
                verdicts, found = theirs, Finding(region, f"that gives the result stored in {example}", hinted.doubts)
    right, region, doubts = [cell for cell in witnesses if verdicts[cell]], found.region, set(found.doubts)
    for other, answered in (
        (region.with_other_marks(), {Doubt.MARKS, Doubt.FOREIGN_NUMBER}),
        (region.with_other_order(), {Doubt.ORDER}),
    ):
        if doubts & answered and not all(hearing.verdicts(right, other)):
            doubts -= answered
            if found.reason == Finding().reason:
                found = found._replace(reason="that gives its stored results")
    return found._replace(doubts=frozenset(doubts))


def _rivals(hinted: Region) -> Iterator[Region]:
    """Those that depart least from the hints come first. For US English those need nothing of Babel."""
    if hinted.order == US.order:
        # Nearly every region with a decimal comma puts the day first.
        yield from (hinted.with_other_order(), hinted.with_other_marks().with_other_order())
    elif hinted.excel_language == "en" and hinted.tag != US.tag:
        yield region_named(US.tag)
    elif hinted.tag == "es-ES":
        yield region_named("es-MX")
    yield from _variants(hinted)
    tags = sorted(USUAL_REGIONS.split(), key=lambda tag: not tag.startswith(hinted.language))
    regions = [region_named(tag)._replace(excel_language=hinted.excel_language) for tag in tags]
    yield from regions
    for region in regions:
        yield from _variants(region)


def _variants(region: Region) -> Iterator[Region]:
    """The settings that users change, or that differ between versions of Windows and macOS."""
    yield region.with_other_marks()
    yield region.with_other_order()
    yield region._replace(double_byte=not region.double_byte)
    if region.language == "zh":
        yield region._replace(bare_weekdays=not region.bare_weekdays)
    if region.letters != US.letters:
        yield region._replace(letters=US.letters)
    if region.decimal == ",":
        yield from (
            region._replace(group=group) for group in (NO_BREAK_SPACE, " ", "\u202f", ".") if group != region.group
        )
    if region.code_page in (WINDOWS_WESTERN, MAC_WESTERN):
        yield region._replace(code_page=MAC_WESTERN if region.code_page == WINDOWS_WESTERN else WINDOWS_WESTERN)
    yield region._replace(excel_language="en" if region.excel_language == region.language else region.language)
