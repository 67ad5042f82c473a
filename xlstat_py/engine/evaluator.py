"""Evaluate a block's formula against the cells as they stand. Nothing here writes to a sheet."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from ..functions.declaring.frame import OMITTED, Frame, Lambda, Lazy, Operand, Split
from ..functions.declaring.operands import array_of_one, boxed, first_value
from ..model.blocks import Block, Mode
from ..model.book import Book
from ..model.deferred import DamagedSheet
from ..model.sheet import Pending, Sheet
from ..syntax import tree
from ..syntax.addresses import MAX_COLS, Rect
from ..syntax.parser import parse_stored
from ..values.cells import ERROR_CELLS, Cells, Ints, all_numbers, is_blank, is_function
from ..values.errors import CALC, NUM, REF, VALUE, Uncalculable
from ..values.meter import Exhausted
from .compiling.compiler import Compiler
from .compiling.program import Program, constant
from .compiling.programs import Programs
from .compiling.reads import Read
from .known_calls import KnownCalls
from .recursion import Recursion, TooDeep

_WORK_TO_RESOLVE, _WORK_TO_COMPILE = 20_000, 100_000
_WORK_OF_A_DRAW = 30


class Abandon(Exception):
    """The way of evaluating that is being tried does not suit the formula."""


class Evaluator:
    def __init__(self, book: Book) -> None:
        self.book, self.programs = book, Programs(book)
        self.meter = book.environment.meter
        recursion = Recursion(self.meter)
        self.nested: Callable[[Lazy, Frame, list[Operand] | None], Operand] = recursion.call
        self.remembered: Callable[..., Operand] = KnownCalls(recursion, book.environment).call
        self._running: Frame | None = None
        self._drawn: Any = 0
        """How many random numbers the running formula has drawn: in its one cell, or in each lane."""
        self.drawing: set[Block] = set()
        """Blocks that read cells and have drawn random numbers."""
        self.indirect_readers: set[Block] = set()
        """Blocks that have read cells which their formulas do not name."""
        self._resolver = lru_cache(maxsize=1 << 14)(self._compile_reference)

    @property
    def running(self) -> Frame | None:
        return self._running

    def program(self, block: Block) -> Program:
        return self.programs.formula(block.shape, block.sheet, block.mode)

    def inputs(self, block: Block, cells: Rect) -> list[tuple[Read | None, Sheet, Rect]]:
        """Each range that the block's formula names, with a rectangle around all that these cells read of it."""
        top, left, bottom, right = block.rect
        if block.mode is Mode.DATA_TABLE:
            margins = Rect(top - 1, left - 1, top, right), Rect(top, left - 1, bottom, left)
            return [(None, block.sheet, margin) for margin in margins]
        if block.mode is not Mode.PLAIN:
            cells = Rect.cell(top, left)
        return [(read, read.sheet, read.hull(block.params, cells)) for read in self.program(block).reads]

    def recompile(self) -> None:
        """Forget all that was compiled, because sheets, names or functions have changed."""
        self.programs.clear()
        self._resolver.cache_clear()

    def reached(self, block: Block) -> None:
        if block.number:  # One without a number stands in no cell, and must never be made stale.
            self.indirect_readers.add(block)

    def resolve(self, frame: Frame, text: str) -> Operand:
        self.meter.work(_WORK_TO_RESOLVE)
        return self._resolver(text, frame.block.sheet)(frame)

    def _compile_reference(self, text: str, sheet: Sheet) -> Lazy:
        self.meter.work(_WORK_TO_COMPILE)
        shape = parse_stored(text)
        nodes = list(tree.walk(shape.tree)) if shape.tree is not None else [tree.Constant(None)]
        for node in nodes:
            if isinstance(node, tree.Reference | tree.Name | tree.TableReference):
                if node.prefix and node.prefix.book:
                    return constant(REF)
            elif not ((isinstance(node, tree.Chain) and node.operators[0] == ":") or _is_spill(node)):
                return constant(REF)
        # Text names the same cells wherever it is read, so nothing in it is relative.
        fixed = _fixed(nodes[0])
        return Compiler(self.programs, self.book, sheet, True, shape.params_at(0, 0)).compile(fixed, True, False)

    def random(self, frame: Frame, shape: tuple[int, ...]) -> Any:
        block, draws, whole = frame.block, self.book.draws, self._running or frame
        if block.number and self.program(block).reads:
            self.drawing.add(block)
        if whole.size:
            if type(self._drawn) is int:
                self._drawn = np.zeros(whole.size if whole.lanes is None else whole.lanes.max() + 1, np.int64)
            lanes = np.arange(frame.size) if frame.lanes is None else frame.lanes
            ordinal = self._drawn[lanes]
            self._drawn[lanes] += 1
        else:
            # Any lanes here are the elements of one cell's MAP.
            count = math.prod(shape)
            self.meter.work(_WORK_OF_A_DRAW * count)
            ordinal = self._drawn + np.arange(count).reshape(shape) if shape else self._drawn
            self._drawn += count
        offset = (frame.row - block.rect.top) * np.int64(MAX_COLS) + (frame.col - block.rect.left)
        place = draws.origin(block, self.book.stored_blocks) + (offset if offset.ndim else int(offset))
        return draws.uniform(place, self.renewals(frame), ordinal)

    def renewals(self, frame: Frame) -> Any:
        return self.book.draws.count(frame.block, frame.row, frame.col)

    def run(self, frame: Frame) -> Operand:
        outer, drawn, self._running, self._drawn = self._running, self._drawn, frame, 0
        try:
            block = frame.block
            program = self.programs.formula(block.shape, block.sheet, block.mode)
            self.meter.work(program.work + program.work_of_a_lane * frame.size)
            result = program.run(frame)
        except Exhausted as exhausted:
            if frame.block.number:
                exhausted.place = frame.block.sheet.label(Rect.cell(int(np.min(frame.row)), int(np.min(frame.col))))
            raise
        except TooDeep as deep:
            if frame.size > deep.frame.size:
                raise (
                    deep.frame.split(np.zeros(deep.frame.size, np.intp)) if deep.frame.size else frame.split()
                ) from None
            return NUM
        except (Pending, Split, Uncalculable, Abandon, DamagedSheet):
            raise
        except (RecursionError, MemoryError):
            raise Uncalculable("it needs more memory or deeper nesting than there is", NUM) from None
        except Exception as fault:
            # Our own fault must neither stop the other cells nor pass for a result.
            raise Uncalculable(f"a fault in xlstat: {type(fault).__name__}: {fault}", VALUE) from fault
        finally:
            self._running, self._drawn = outer, drawn
        if type(result) is float:
            return result
        if result is None or result is OMITTED:
            return 0.0
        if type(result) is np.ndarray and not all_numbers(result):
            if np.count_nonzero(is_function(result)):
                result = np.where(is_function(result), ERROR_CELLS[CALC], result)
            return np.where(is_blank(result), 0.0, result)
        return CALC if type(result) is Lambda else result

    def array(self, block: Block) -> Cells:
        """The whole result of an array formula."""
        result = self.run(Frame(self, block, block.rect.top, block.rect.left, block.params))
        return np.atleast_2d(result) if type(result) is np.ndarray else array_of_one(first_value(result))

    def cell(self, block: Block, row: int, col: int) -> float:
        result = self.run(Frame(self, block, row, col, block.params))
        if type(result) is float:
            return result
        return result.item(0) if type(result) is np.ndarray else block.sheet.pool.box(result)

    def frame(self, block: Block, rows: Ints, cols: Ints) -> Frame:
        """For some of a block's cells, in reading order."""
        top, left, last_row, last_col = rows.item(0), cols.item(0), rows.item(-1), cols.item(-1)
        row, col = top if top == last_row else rows, left if block.rect.right - block.rect.left == 1 else cols
        frame = Frame(self, block, row, col, block.params, len(rows))
        if (row is top or col is left) and last_row - top + last_col - left + 1 == len(rows):
            frame.strip = Rect(top, left, last_row + 1, last_col + 1)
        return frame

    def batch(self, frame: Frame) -> Cells:
        """A result for each lane, or one result for all."""
        result = boxed(self.run(frame))
        return result[..., 0, 0] if result.ndim > 1 else result


def _is_spill(node: tree.Node) -> bool:
    return isinstance(node, tree.Call) and node.name == "ANCHORARRAY"


def _fixed(node: tree.Node) -> tree.Node:
    if isinstance(node, tree.Reference):
        return tree.Reference(node.prefix, *[part and part._replace(relative=False) for part in node[1:]])
    if isinstance(node, tree.Chain):
        return node._replace(operands=tuple(map(_fixed, node.operands)))
    return node._replace(args=tuple(map(_fixed, node.args))) if isinstance(node, tree.Call) else node
