"""The functions for addresses and XML. None of them opens a file or a connection."""

from __future__ import annotations

import re
from itertools import accumulate
from typing import Any

from ...values.cells import Scalar
from ...values.coercion import LOGICALS
from ...values.errors import VALUE, Fail, Uncalculable
from ...values.number_text import text_to_number
from ..declaring.deferred import Deferred
from ..declaring.registry import function

_etree = Deferred("lxml.etree")
_urls = Deferred("urllib.parse")
_NO_NAME: Any = object()
_WORDS: dict[str, Scalar] = {"": VALUE, **LOGICALS}
_LONGEST_XPATH = 1024
_MOST_XPATH_STEPS = 10**9


@function("HYPERLINK", listed_under="lookup")
def hyperlink(link_location: str, friendly_name: Scalar = _NO_NAME) -> Scalar:
    """What a link shows: its name, or else its address."""
    return link_location if friendly_name is _NO_NAME else friendly_name


@function("ENCODEURL")
def encodeurl(text: str) -> str:
    """A text with everything but letters, digits and -_. percent-encoded, for use in an address."""
    return _urls.quote(text, safe="", errors="replace").replace("~", "%7E")


@function("FILTERXML")
def filterxml(xml: str, xpath: str) -> list[list[Scalar]]:
    """The values that an XPath selects in an XML text, as a column."""
    if len(xpath) > _LONGEST_XPATH:
        raise Fail(VALUE)
    parser = _etree.XMLParser(encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True)
    try:
        document = _etree.fromstring(xml.encode(), parser).getroottree()
        if document.docinfo.doctype:
            raise Fail(VALUE)
        _check_cost(document, xpath)
        prefixes = {prefix: name for prefix, name in document.getroot().nsmap.items() if prefix}
        # lxml starts from the root element, and Excel from the document above it.
        nodes = document.xpath(re.sub(r"^\s*(?=[\w*])", "/", xpath), namespaces=prefixes)
    except (_etree.LxmlError, ValueError):
        raise Fail(VALUE) from None
    if not isinstance(nodes, list) or not nodes:
        raise Fail(VALUE)
    return [[_node_value(node)] for node in nodes]


def _check_cost(document: Any, xpath: str) -> None:
    """A predicate or a sideways step may visit every node for every node, and a running query cannot be stopped."""
    brackets = re.findall(r"[\[\]]", re.sub(r"'[^']*'|\"[^\"]*\"", "", xpath))
    depth = max(accumulate(1 if bracket == "[" else -1 for bracket in brackets), default=0)
    passes = 1 + max(depth, len(re.findall(r"(?:following|preceding)[-\w\s]*::", xpath)))
    if int(document.xpath("count(//node() | //@*)")) ** passes > _MOST_XPATH_STEPS:
        raise Uncalculable("an XPath could take too long on XML of this size", VALUE)


def _node_value(node: Any) -> Scalar:
    """Text that spells a number or a logical becomes one."""
    if isinstance(node, tuple):
        return VALUE
    text = str("".join(node.itertext()) if isinstance(getattr(node, "tag", None), str) else getattr(node, "text", node))
    text = text.strip(" \t\r\n")
    number = text_to_number(text)
    return _WORDS.get(text.upper(), text) if number is None else number
