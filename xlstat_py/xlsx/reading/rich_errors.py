"""The newer errors. A cell stores #VALUE!, and its `vm` leads through the metadata to the real one."""

from __future__ import annotations

from functools import cached_property

from ...model.document.parts import Parts
from ...model.document.trees import Element
from ...values.errors import ERRORS, ExcelError


class RichErrors:
    def __init__(self, parts: Parts, workbook_part: str) -> None:
        self._parts, self._workbook_part = parts, workbook_part

    def _find(self, kind: str, path: str) -> list[Element]:
        found_parts = self._parts.related(self._workbook_part, kind)[:1]
        return [found for part in found_parts for found in self._parts.tree(part).iterfind(path)]

    @cached_property
    def _by_number(self) -> dict[int, ExcelError | None]:
        keys = {
            str(at): [key.get("n") for key in structure]
            for at, structure in enumerate(self._find("rdRichValueStructure", "{*}s"))
            if structure.get("t") == "_error"
        }
        errors = {str(code): error for code, error in enumerate(ERRORS)}
        values = {}
        for at, value in enumerate(self._find("rdRichValue", "{*}rv")):
            # A fallback, <fb>, may stand before the values that the keys name.
            fields = dict(zip(keys.get(value.get("s"), ()), [v.text for v in value.iterfind("{*}v")], strict=False))
            values[str(at)] = errors.get(fields.get("errorType", ""))
        entries = self._find("sheetMetadata", "{*}futureMetadata[@name='XLRICHVALUE']/{*}bk//{*}rvb")
        by_entry = {str(at): values.get(entry.get("i")) for at, entry in enumerate(entries)}
        records = self._find("sheetMetadata", "{*}valueMetadata/{*}bk/{*}rc[1]")
        return {number: by_entry.get(record.get("v")) for number, record in enumerate(records, 1)}

    def of(self, number: int) -> ExcelError | None:
        return self._by_number.get(number)
