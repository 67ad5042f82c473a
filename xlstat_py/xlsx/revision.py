"""Changes to a package's parts, with the bookkeeping that adding or removing one needs."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from functools import cached_property
from itertools import count
from typing import IO

from lxml import etree

from ..model.document.trees import Element, add_child, serialize
from .package import Deflated, Package, deflate, relationships_part

CONTENT_TYPES = "[Content_Types].xml"
SPREADSHEET_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"


class Revision:
    def __init__(self, package: Package) -> None:
        self.package = package
        self.parts: dict[str, Iterable[Deflated] | None] = {}
        self._trees: dict[str, Element] = {}

    def tree(self, part: str) -> Element:
        """The part as a tree to change in place."""
        if part not in self._trees:
            self._trees[part] = self.package.xml(part)
        return self._trees[part]

    def _relationships(self, owner: str) -> Element:
        part = relationships_part(owner)
        if part not in self.package and part not in self._trees:
            self._trees[part] = etree.Element(f"{{{_RELATIONSHIPS}}}Relationships", nsmap={None: _RELATIONSHIPS})
        return self.tree(part)

    @cached_property
    def _spoken_for(self) -> set[str]:
        """Some libraries refer to parts that they never write. A new part must not take such a name."""
        declared = [entry.get("PartName", "").lstrip("/") for entry in self.tree(CONTENT_TYPES)]
        linked = [link.part for owner in self.package.owners() for link in self.package.relationships(owner)]
        return {name.lower() for name in declared + linked}

    def relationship_namespace(self) -> str:
        """What relationship types start with, which differs in a Strict file."""
        types = [link.get("Type", "") for link in self.package.xml(relationships_part(""))]
        return next(name for name in types if name.endswith("/officeDocument")).rpartition("/")[0]

    def add(self, owner: str, kind: str, pattern: str, content_type: str, root: Element | None) -> tuple[str, str]:
        """Add a part that `owner` refers to, and return its name and the relationship's id.

        `pattern` is the name, with `{}` for a number. Without `root`, the caller puts the content into `parts`.
        """
        names = (pattern.format(number) for number in count(1))
        part = next(name for name in names if name not in self.package and name.lower() not in self._spoken_for)
        return part, self.add_named(owner, kind, part, content_type, root)

    def add_named(self, owner: str, kind: str, part: str, content_type: str, root: Element | None) -> str:
        """`add` for a part that the package lacks, though it may already mention it."""
        self._spoken_for.add(part.lower())
        if root is None:
            self.parts[part] = []
        else:
            self._trees[part] = root
        self._undeclare(part)
        add_child(self.tree(CONTENT_TYPES), "Override", PartName=f"/{part}", ContentType=content_type)
        for link in self.package.relationships(owner):
            if (link.kind, link.part) == (kind, part):
                return link.id
        links = self._relationships(owner)
        taken = {link.get("Id") for link in links}
        link_id = next(name for number in count(len(taken) + 1) if (name := f"rId{number}") not in taken)
        target = posixpath.relpath(f"/{part}", posixpath.dirname(f"/{owner}"))
        add_child(links, "Relationship", Id=link_id, Type=f"{self.relationship_namespace()}/{kind}", Target=target)
        return link_id

    def remove(self, owner: str, link_id: str) -> None:
        """Remove the part that one of the owner's relationships leads to."""
        part = next(link.part for link in self.package.relationships(owner) if link.id == link_id)
        self.parts[part] = None
        links = self._relationships(owner)
        links[:] = [link for link in links if link.get("Id") != link_id]
        self._undeclare(part)

    def _undeclare(self, part: str) -> None:
        types = self.tree(CONTENT_TYPES)
        types[:] = [entry for entry in types if entry.get("PartName", "").lower() != f"/{part}".lower()]

    def write(self, target: IO[bytes]) -> None:
        self.package.write(
            target, {part: [deflate(serialize(root))] for part, root in self._trees.items()} | self.parts
        )
