"""What the scheduler offers to its strategies."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from ...model.blocks import Block
from ..compiling.reads import Read

MANY_BLOCKS = 8


class Stage(IntEnum):
    """How much is known of the order when a job is offered."""

    TOGETHER = 0
    """Many blocks at once: all the stale ones, or those that one formula or one range needs."""
    UNORDERED = 1
    """One block, before anyone has asked what it reads."""
    ORDERED = 2
    """One block or a cycle of blocks, after the blocks that they name."""


Link = tuple[Block, Block, Read]
"""A block, a block that it reads, and the range by which it does."""


class Job(NamedTuple):
    blocks: list[Block]
    is_cycle: bool = False
    links: Sequence[Link] = ()
    """How the blocks of a cycle read each other."""
