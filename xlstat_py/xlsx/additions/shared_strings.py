"""Add text to a workbook's table of strings."""

from __future__ import annotations

from ...model.document.trees import add_child
from ..reading.strings import encode_units
from ..revision import Revision
from .parts import sole_part

_SPACE = "{http://www.w3.org/XML/1998/namespace}space"


class SharedStrings:
    def __init__(self, revision: Revision, workbook_part: str) -> None:
        self._root = sole_part(revision, workbook_part, "sharedStrings", "sst")
        # Both counts are optional, and would now be wrong.
        self._root.attrib.pop("count", None)
        self._root.attrib.pop("uniqueCount", None)
        items = self._root.findall("{*}si")
        self._count, self._extensions = len(items), self._root.find("{*}extLst")
        self._indexes = {item.findtext("{*}t"): index for index, item in enumerate(items) if len(item) == 1}

    def index(self, text: str) -> int:
        spelled = encode_units(text)
        if spelled not in self._indexes:
            item = add_child(self._root, "si")
            add_child(item, "t", None, **{_SPACE: "preserve"} if text != text.strip() else {}).text = spelled
            if self._extensions is not None:
                self._extensions.addprevious(item)
            self._indexes[spelled], self._count = self._count, self._count + 1
        return self._indexes[spelled]
