"""What an analysis declares. Each module or package of `analyses` has one, called ANALYSIS."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from .rows import Rows
from .selection import Selection


class Analysis(NamedTuple):
    part: str
    """Its name in `--only`."""
    heading: str
    """Over its findings and its checks."""
    write: Callable[[Rows], object]
    """Drafts its sheets, and hands the draft its figures, findings, checks and defined names."""
    names: tuple[str, ...] = ()
    """The defined names that it may give."""
    option: str = ""
    """The option that asks for it."""
    has_columns: Callable[[Selection], object] = lambda selection: True
    """Whether the selection has what it needs."""
    suits: Callable[[Selection], object] = lambda selection: True
    """Whether it is made unless `--only` leaves it out. Otherwise `--only` has to name it."""
