"""A workbook's parts and the relationships between them (ECMA-376 Part 2), as they are after any edits."""

import posixpath
import re
from collections.abc import Iterable
from copy import copy
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple, Protocol

from lxml import etree

from ...values.remembering import remembered
from .trees import Element, add_child, parse_xml, serialize

CONTENT_TYPES = "[Content_Types].xml"
SPREADSHEET_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"
_RELATIONSHIPS = "http://schemas.openxmlformats.org/package/2006/relationships"
_USUAL_NAME, _USUAL_LIST = 200, 2000


class Archive(Protocol):
    """The file that the parts came from. It never changes."""

    def __contains__(self, part: str) -> bool: ...

    def names(self) -> Iterable[str]: ...

    def read(self, part: str) -> bytes: ...


class Relationship(NamedTuple):
    id: str
    kind: str
    """The last word of its type, as a Transitional file spells it."""
    part: str


def part_key(part: str) -> str:
    """Part names are compared without regard to case or escapes."""
    if "%" in part:
        from urllib.parse import unquote

        part = unquote(part)
    return part.replace("\\", "/").lower()


def relationship_id(element: Element) -> str:
    for key, value in element.items():
        if key.endswith("}id"):
            return value
    return ""


@remembered(1024, _USUAL_NAME)
def relationships_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


class Parts:
    """`tree` is for reading and `edit` for changing. A worksheet's part is here without its rows."""

    def __init__(self, archive: Archive) -> None:
        self.archive = archive
        self.changed: dict[str, str] = {}
        """The names of the parts that are new or differ from the archive's, by key."""
        self.removed: set[str] = set()
        self._data: dict[str, bytes] = {}
        self._trees: dict[str, Element] = {}
        self._links: dict[str, list[Relationship]] = {}

    def __getstate__(self) -> dict[str, Any]:
        """Trees can be neither pickled nor shared, so the changed ones become bytes again."""
        data = self._data | {key: serialize(tree) for key, tree in self._trees.items() if key in self.changed}
        own = {"changed": dict(self.changed), "removed": set(self.removed), "_links": dict(self._links)}
        return own | {"archive": self.archive, "_data": data, "_trees": {}}

    def for_saving(self, wanted: str) -> "Parts":
        """A copy for a save to change. It has the tree of one part already, as copying is faster than parsing."""
        other = copy(self)
        other._trees[part_key(wanted)] = copy(self.tree(wanted))
        return other

    def __contains__(self, part: str) -> bool:
        key = part_key(part)
        return key in self.changed or (key not in self.removed and part in self.archive)

    def is_changed(self, part: str) -> bool:
        return part_key(part) in self.changed

    def read(self, part: str) -> bytes:
        key = part_key(part)
        if key in self.changed and key in self._trees:
            return serialize(self._trees[key])
        return self._data[key] if key in self._data else self.archive.read(part)

    def tree(self, part: str) -> Element:
        key = part_key(part)
        if key not in self._trees:
            self._trees[key] = parse_xml(self.read(part), part)
        return self._trees[key]

    def edit(self, part: str) -> Element:
        """The same tree as `tree` gives, which will now be written anew."""
        tree = self.tree(part)
        self.changed[part_key(part)] = part
        return tree

    def put(self, part: str, content: bytes | Element) -> None:
        key = part_key(part)
        self._trees.pop(key, None)
        self.removed.discard(key)
        self.changed[key] = part
        (self._data if isinstance(content, bytes) else self._trees)[key] = content

    def keep_outline(self, part: str, outline: bytes, tree: Element) -> None:
        """Stand a worksheet's XML without its rows in for the whole part."""
        key = part_key(part)
        self._data[key], self._trees[key] = outline, tree

    def relationships(self, owner: str) -> list[Relationship]:
        """Those that lead to parts of this package. `owner` is empty for the package's own."""
        key = part_key(owner)
        if key not in self._links:
            part = relationships_part(owner)
            self._links[key] = _relationships(self.read(part), part, owner) if part in self else []
        return self._links[key]

    def related(self, owner: str, kind: str) -> list[str]:
        return [link.part for link in self.relationships(owner) if link.kind == kind and link.part in self]

    def edit_relationships(self, owner: str) -> Element:
        part = relationships_part(owner)
        if part not in self:
            self.put(part, etree.Element(f"{{{_RELATIONSHIPS}}}Relationships", nsmap={None: _RELATIONSHIPS}))
        self._links.pop(part_key(owner), None)
        return self.edit(part)

    @cached_property
    def relationship_namespace(self) -> str:
        """What relationship types start with, which differs in a Strict file."""
        types = [link.get("Type", "") for link in self.tree(relationships_part(""))]
        return next(name for name in types if name.endswith("/officeDocument")).rpartition("/")[0]

    def content_type(self, part: str) -> str:
        """Nothing for a part whose type follows from its suffix."""
        entries = self.tree(CONTENT_TYPES) if CONTENT_TYPES in self else ()
        key = part_key(f"/{part}")
        return next((each.get("ContentType", "") for each in entries if part_key(each.get("PartName", "")) == key), "")

    def declare(self, part: str, content_type: str) -> None:
        """Give a part its content type, or with none take its entry out."""
        if self.content_type(part) or content_type:
            types, key = self.edit(CONTENT_TYPES), part_key(f"/{part}")
            for entry in [entry for entry in types if part_key(entry.get("PartName", "")) == key]:
                types.remove(entry)
            if content_type:
                add_child(types, "Override", PartName=f"/{part}", ContentType=content_type)

    @cached_property
    def _spoken_for(self) -> set[str]:
        """Some libraries refer to parts that they never write. A new part must not take such a name."""
        names = [name for name in (*self.archive.names(), *self.changed) if name in self]
        owners = [re.sub(r"_rels/([^/]*)\.rels$", r"\1", name) for name in names if name.endswith(".rels")]
        names += [entry.get("PartName", "").lstrip("/") for entry in self.tree(CONTENT_TYPES)]
        return set(map(part_key, names + [link.part for owner in owners for link in self.relationships(owner)]))

    def free_name(self, pattern: str) -> str:
        """Reserve a name for a new part. `pattern` has `{}` for a number."""
        part = next(name for number in count(1) if part_key(name := pattern.format(number)) not in self._spoken_for)
        self._spoken_for.add(part_key(part))
        return part

    def sole_name(self, owner: str, kind: str) -> str:
        """For a part of which there is one. Some readers look for the usual name and ignore the relationship."""
        usual = posixpath.join(posixpath.dirname(owner), kind)
        named = [link.part for link in self.relationships(owner) if link.kind == kind]
        return named[0] if named else self.free_name(f"{usual}{{}}.xml") if f"{usual}.xml" in self else f"{usual}.xml"

    def add(self, owner: str, kind: str, part: str, content_type: str, content: bytes | Element) -> str:
        """Add a part that `owner` refers to, or may already mention, and return the relationship's id."""
        self.put(part, content)
        self.declare(part, content_type)
        for link in self.relationships(owner):
            if (link.kind, link.part) == (kind, part):
                return link.id
        links = self.edit_relationships(owner)
        taken = {link.get("Id") for link in links}
        link_id = next(name for number in count(len(taken) + 1) if (name := f"rId{number}") not in taken)
        target = posixpath.relpath(f"/{part}", posixpath.dirname(f"/{owner}"))
        add_child(links, "Relationship", Id=link_id, Type=f"{self.relationship_namespace}/{kind}", Target=target)
        return link_id

    def unlink(self, owner: str, link_ids: Iterable[str]) -> None:
        """Remove relationships, and the parts that only they led to."""
        if not (link_ids := set(link_ids)):
            return
        targets = [link.part for link in self.relationships(owner) if link.id in link_ids]
        links = self.edit_relationships(owner)
        links[:] = [link for link in links if link.get("Id") not in link_ids]
        vars(self).pop("_spoken_for", None)
        still_used = self._reachable([""])
        for key, part in self._reachable(targets).items():
            if key not in still_used:
                self.declare(part, "")
                self._links.pop(key, None)
                for gone in (key, part_key(relationships_part(part))):
                    self.removed.add(gone)
                    for held in (self.changed, self._data, self._trees):
                        held.pop(gone, None)

    def _reachable(self, starts: list[str]) -> dict[str, str]:
        found: dict[str, str] = {}
        for part in (work := list(starts)):
            if part_key(part) not in found:
                found[part_key(part)] = part
                work += [link.part for link in self.relationships(part)]
        return found


@remembered(256, _USUAL_LIST)
def _relationships(data: bytes, part: str, owner: str) -> list[Relationship]:
    """Workbooks differ little in these parts, and most have the very same for the package itself."""
    links = parse_xml(data, part).iterchildren("{*}Relationship")
    return [_relationship(owner, link) for link in links if link.get("TargetMode") != "External"]


def _relationship(owner: str, link: Element) -> Relationship:
    kind = link.get("Type", "").rpartition("/")[2].replace("extendedProperties", "extended-properties")
    return Relationship(link.get("Id", ""), kind, _resolved(link.get("Target", ""), owner))


@remembered(1024, _USUAL_NAME)
def _resolved(target: str, owner: str) -> str:
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(owner), target.replace("\\", "/"))).lstrip("/")
