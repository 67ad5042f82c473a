"""How formulas follow sheets, tables and their columns when those are renamed or deleted."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..values.errors import REF
from . import tree
from .occurrences import Occurrence
from .spelling import spelled_prefix, spelled_table_part

NewNames = dict[str, str | None]
"""By the old name in lower case. None is for what is deleted."""


def _surviving(names: NewNames, first: str, last: str) -> list[str]:
    """The new names from one to another. `names` has them all, in their order."""
    keys = list(names)
    start, end = keys.index(first), keys.index(last)
    found = [name for key in keys[min(start, end) : max(start, end) + 1] if (name := names[key]) is not None]
    return found if start <= end else found[::-1]


@dataclass
class Renaming:
    sheets: NewNames = field(default_factory=dict)
    """A run of sheets follows only if both its ends are here, with all between them in their order."""
    tables: NewNames = field(default_factory=dict)
    columns: dict[str, NewNames] = field(default_factory=dict)
    """By table, with all its columns in their order."""

    def __bool__(self) -> bool:
        return bool(self.sheets or self.tables or self.columns)

    def _prefix(self, prefix: tree.Prefix) -> tree.Prefix | None:
        first, last = (prefix.sheet or "").lower(), (prefix.last_sheet or prefix.sheet or "").lower()
        if first not in self.sheets or last not in self.sheets:
            return prefix
        names = _surviving(self.sheets, first, last)
        return prefix._replace(sheet=names[0], last_sheet=names[-1] if len(names) > 1 else None) if names else None

    def _table_reference(self, node: tree.TableReference, own_table: str) -> tree.TableReference | None:
        key = (node.table or own_table).lower()
        if (table := self.tables.get(key, key)) is None:
            return None
        node = node._replace(table=table) if node.table and key in self.tables else node
        columns, ends = self.columns.get(key, {}), [(name or "").strip().lower() for name in node[3:5]]
        if not (node.first_column and ends[0] in columns and ends[1] in columns):
            return node
        names = _surviving(columns, *ends)
        return node._replace(first_column=names[0], last_column=names[-1]) if names else None

    def replacements(self, found: Occurrence, own_table: str) -> Iterator[tuple[int, int, str]]:
        """Spans of the formula's text, each with what takes its place. `own_table` is that around its cell."""
        if not found.is_own:
            return
        if found.prefix and (prefix := self._prefix(found.prefix)) != found.prefix:
            if prefix is None:
                # Before an error or a macro's name, only the sheet goes.
                is_reference = found.node is not None or any(found.slots)
                yield (found.start, found.end, REF.value) if is_reference else (found.start, found.middle, "")
                return
            yield found.start, found.middle, spelled_prefix(prefix)
        if isinstance(found.node, tree.Name) and found.node.name.lower() in self.tables and not found.node.mark:
            yield found.middle, found.end, self.tables[found.node.name.lower()] or REF.value
        elif isinstance(found.node, tree.TableReference):
            node = self._table_reference(found.node, own_table)
            if node != found.node:
                yield found.middle, found.end, (node.table or "") + spelled_table_part(node) if node else REF.value
