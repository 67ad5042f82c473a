"""The formulas in cells. A block is rewritten once, and split only where the mapping changes."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, partial

from ...model.blocks import DELETED, Block, Mode, data_table_formula
from ...model.book import Book
from ...model.sheet import Sheet
from ...syntax.addresses import MAX_COLS, Rect
from ...syntax.moves import Move
from ...syntax.rewriting import Piece, Rewriter
from ...syntax.shape import Shape
from ...values.errors import InputError
from .plan import Plan


def _array_pieces(block: Block, rewriter: Rewriter, move: Move | None) -> list[Piece]:
    """An array moves whole. A spill that is cut has been taken back to its first cell by then."""
    rect = extent = block.rect
    if block.is_data_table and rect.top and rect.left:
        extent = rect.hull(Rect.cell(rect.top - 1, rect.left - 1))
    if move and move.splits(extent):
        if block.mode is not Mode.DYNAMIC:
            kind = "data table" if block.is_data_table else "array"
            if not (block.is_data_table and move.rect(rect) is None):
                raise InputError(f"it would split the {kind} in {block.sheet.label(extent)}")
        rect = Rect.cell(*rect[:2])
    new = move.rect(rect) if move else rect
    if new is None:
        return []
    if block.is_data_table:
        inputs = [
            place and ((move.place(*place) or DELETED) if move and place != DELETED else place)
            for place in block.params
        ]
        return [Piece(rect, new, (data_table_formula(*inputs)[:2],))]
    return [Piece(rect, new, (rewriter.formula((block.shape, block.params), rect[:2], new[:2]),))]


def _keep_draws(book: Book, blocks: Iterable[Block]) -> None:
    """Random numbers go by where a block is when it first draws, which has to be where it is now."""
    draws = cache(lambda shape: "RAND" in shape.text.upper())
    in_names = any("RAND" in name.formula.upper() for name in book.names.values())
    for block in blocks:
        if in_names or block.is_data_table or draws(block.shape):
            book.draws.origin(block, book.stored_blocks)


def _become(book: Book, block: Block, pieces: list[Piece]) -> None:
    """After its cells have moved."""
    old, origin, was_stored = block.rect, book.draws.origins.get(block.number), block.stored_rect is not None
    parts = [block, *[book.new_block(block.sheet, old, block.shape, (), block.mode) for _ in pieces[1:]]]
    for part, piece in zip(parts, pieces, strict=False):
        ((shape, part.params),), part.rect = piece.formulas, piece.new
        # A stored result stands only for a formula that has lost none of its references.
        intact = (
            was_stored and len(shape.slots) == len(part.shape.slots) and (piece.old == old or block.mode is Mode.PLAIN)
        )
        part.shape, part.stored_rect = shape, piece.new if intact else None
        if part is not block:
            book.hand_over(block, part, piece.new)
        if origin is not None:
            book.draws.origins[part.number] = origin + (piece.old.top - old.top) * MAX_COLS + piece.old.left - old.left
    # Splicing would leave the file's formulas as they are.
    block.sheet.moved = True
    if block.is_data_table and DELETED in block.params:
        block.mode = Mode.ARRAY
    if len(pieces) != 1 or pieces[0].new.shape != old.shape:
        book.draws.renewals.pop(block.number, None)
        for part in parts:
            if not (pieces and part.has_cells()):
                book.remove_block(part)


def _join(book: Book, blocks: list[Block], axis: int) -> None:
    """Blocks that a deletion has brought together, or made alike again, become one."""
    ends: dict[tuple[object, ...], Block] = {}
    for block in sorted(
        (b for b in blocks if b.number in book.blocks and b.mode is Mode.PLAIN), key=lambda b: b.rect[axis]
    ):
        kind = block.sheet, block.shape, block.params, block.rect[1 - axis :: 2], block.stored_rect is None
        if first := ends.pop((*kind, block.rect[axis]), None):
            book.hand_over(block, first, block.rect)
            book.draws.renewals.pop(first.number, None)
            first.rect = first.rect.hull(book.remove_block(block).rect)
            first.stored_rect, block = first.stored_rect and first.rect, first
        ends[*kind, block.rect[axis + 2]] = block


def follow_blocks(plan: Plan, blocks: Iterable[Block]) -> None:
    book, (moved_sheet, move, renaming) = plan.book, plan.change
    concerned: list[Block] = []

    @cache
    def rewriter_for(sheet: Sheet, shape: Shape, table: str) -> Rewriter | None:
        rewriter = plan.rewriter(sheet, table)
        return rewriter if rewriter.concerns(shape) else None

    for block in blocks:
        sheet, rect = block.sheet, block.rect
        if block.shape.tree is None and not block.is_data_table:
            plan.require_readable(block.shape, sheet, sheet.label(Rect.cell(*rect[:2])))
        table = next((t.name for t in book.tables_of(sheet) if t.rect.overlap(rect)), "") if renaming else ""
        if rewriter := rewriter_for(sheet, block.shape, table):
            if block.mode is Mode.PLAIN:
                pieces = rewriter.pieces([(block.shape, block.params)], rect)
            else:
                pieces = _array_pieces(block, rewriter, move if sheet.name.lower() == moved_sheet else None)
            concerned.append(block)
            if pieces != [(rect, rect, ((block.shape, block.params),))]:
                plan.later("", partial(_become, book, block, pieces))
    _keep_draws(book, book.blocks.values() if renaming.sheets else concerned)
    if move and move.by < 0:
        plan.later("", partial(_join, book, concerned, move.axis))
