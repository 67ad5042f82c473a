"""Regular expressions. Excel's dialect is PCRE2, which the `regex` package nearly shares."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from time import process_time
from typing import Any

from ....values.cells import Scalar
from ....values.environment import current
from ....values.errors import NA, VALUE, Fail, Uncalculable
from ...algorithms.characters import check_length, switched_on
from ...declaring.deferred import Deferred
from ...declaring.registry import function

_regex = Deferred("regex")
_MOST_OVERRUN, _SECONDS_A_SEARCH, _SECONDS_A_CHARACTER = 2.0, 1e-3, 1e-6
"""The overrun is shared by a workbook's searches, so that a bad pattern in many cells costs it only once."""
_LARGEST_UNROLLED = 200_000
_FIRST_MATCH, _ALL_MATCHES, _GROUPS = range(3)
_PCRE_ESCAPE = r"(?s)\\Q(?P<quoted>.*?)(?:\\E|\Z)|\\x\{(?P<code>[0-9A-Fa-f]{1,6})\}|\\[kg][<{'](?P<group>\w+)[>}']|\\."
_RESPELLED = {r"\Z": r"(?=\n?\Z)", r"\z": r"\Z", r"\N": r"[^\n]", r"\e": r"\x1b"}
_PATTERN_PIECE = r"(?s)\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\{[0-9]+|."
_REPLACEMENT_PIECE = r"(?s)\$\{(\w+)\}|\$([0-9]+|\w+)|\\(.)|\$(\$)|(.)"
_CONTROLS = {"n": "\n", "r": "\r", "t": "\t"}
_CASES: dict[str, Callable[[str], str]] = {"U": str.upper, "L": str.lower, "E": str, "u": str.upper, "l": str.lower}


def _respell(escape: re.Match[str]) -> str:
    if escape["quoted"] is not None:
        return re.escape(escape["quoted"])
    if escape["code"]:
        return rf"\U{escape['code']:0>8}"
    if escape["group"] and not escape[0].startswith(r"\g<"):
        return rf"\g<{escape['group']}>"
    return f"(?&{escape['group']})" if escape["group"] else _RESPELLED.get(escape[0], escape[0])


def _unrolled_size(pattern: str) -> int:
    """Compiling writes out counted repeats, so nested ones can fill the memory before any time limit applies."""
    sizes, last = [0], 0
    for piece in re.findall(_PATTERN_PIECE, pattern):
        if piece == "(":
            sizes.append(0)
        elif piece[0] == "{" and piece[1:]:
            sizes[-1] += last * int(piece[1:10])
            last *= int(piece[1:10])
        elif piece != "}" and not piece.isspace():
            last = sizes.pop() if piece == ")" and len(sizes) > 1 else 1
            sizes[-1] += last
    return sum(sizes)


@lru_cache(maxsize=256)
def _compiled(pattern: str, case_sensitivity: int) -> Any:
    pattern = re.sub(_PCRE_ESCAPE, _respell, pattern)
    if _unrolled_size(pattern) > _LARGEST_UNROLLED:
        raise Fail(VALUE)
    try:
        return _regex.compile(pattern, _regex.IGNORECASE if switched_on(case_sensitivity) else 0)
    except (_regex.error, ValueError, RecursionError):
        raise Fail(VALUE) from None


def _matches(text: str, pattern: str, case_sensitivity: int, only_first: bool = False) -> list[Any]:
    compiled = _compiled(pattern, case_sensitivity)
    environment, usual = current(), _SECONDS_A_SEARCH + _SECONDS_A_CHARACTER * len(text)
    allowed, start = usual + _MOST_OVERRUN - environment.pattern_seconds, process_time()
    try:
        return list(islice(compiled.finditer(text, timeout=allowed), 1 if only_first else None))
    except (TimeoutError, MemoryError):
        raise Uncalculable("a regular expression takes too long", VALUE) from None
    finally:
        overrun = environment.pattern_seconds + process_time() - start - usual
        environment.pattern_seconds = min(max(overrun, 0.0), _MOST_OVERRUN)


@function("REGEXTEST")
def regextest(text: str, pattern: str, case_sensitivity: int = 0) -> bool:
    """Whether a regular expression matches any part of a text."""
    return bool(_matches(text, pattern, case_sensitivity, only_first=True))


@function("REGEXEXTRACT")
def regexextract(text: str, pattern: str, return_mode: int = 0, case_sensitivity: int = 0) -> list[list[Scalar]] | str:
    """The first match of a regular expression, all its matches (mode 1), or the first match's groups (mode 2)."""
    if return_mode not in (_FIRST_MATCH, _ALL_MATCHES, _GROUPS):
        raise Fail(VALUE)
    matches = _matches(text, pattern, case_sensitivity, only_first=return_mode != _ALL_MATCHES)
    if not matches:
        raise Fail(NA)
    if return_mode == _FIRST_MATCH:
        return matches[0][0]
    if return_mode == _ALL_MATCHES:
        return [[found[0] for found in matches]]
    if not matches[0].groups():
        raise Fail(VALUE)
    return [list(matches[0].groups(NA))]


def _group(found: Any, name: str) -> str:
    try:
        return found[int(name[:10]) if name.isdecimal() else name] or ""
    except IndexError:
        raise Fail(VALUE) from None


def _expanded(replacement: str, found: Any) -> str:
    r"""$1 and ${name} are groups. \U and \L set the case until \E, and \u and \l that of one character."""
    result, case, first_case = "", "E", "E"
    for braced, bare, escaped, dollar, plain in re.findall(_REPLACEMENT_PIECE, replacement):
        if escaped in _CASES:
            case, first_case = (escaped, first_case) if escaped.isupper() else (case, escaped)
            continue
        text = _group(found, braced or bare) if braced or bare else _CONTROLS.get(escaped, escaped) + dollar + plain
        text = _CASES[case](text)
        result, first_case = result + _CASES[first_case](text[:1]) + text[1:], "E"
        check_length(len(result))
    return result


@function("REGEXREPLACE")
def regexreplace(text: str, pattern: str, replacement: str, occurrence: int = 0, case_sensitivity: int = 0) -> str:
    """A text with the matches of a regular expression replaced, or only one, counted from the end if negative."""
    matches = _matches(text, pattern, case_sensitivity)
    if occurrence:
        matches = [matches[occurrence - (occurrence > 0)]] if abs(occurrence) <= len(matches) else []
    result, end = "", 0
    for found in matches:
        result, end = result + text[end : found.start()] + _expanded(replacement, found), found.end()
        check_length(len(result))
    return result + text[end:]
