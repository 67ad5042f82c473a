"""When two formulas are the same, whichever program spelled them."""

from __future__ import annotations

from collections.abc import Hashable

import numpy as np

from ..model.blocks import Block, Mode
from ..model.book import Book
from ..syntax import tree
from ..syntax.shape import Params, Shape
from ..syntax.spelling import displayed
from ..values.cells import Ints


def _prefix(prefix: tree.Prefix | None) -> Hashable:
    return prefix and tuple(part and part.lower() for part in prefix)


def _essence(node: tree.Node) -> Hashable:
    """A node without its children, its letter case and the file's prefixes."""
    match node:
        case tree.Reference():
            return _prefix(node.prefix), *node[1:]
        case tree.Chain():
            return node.operators
        case tree.Call():
            # LibreOffice writes TRUE as TRUE().
            name = node.name.upper()
            return name.title() if name in ("TRUE", "FALSE") else (name, len(node.args))
        case tree.Constant():
            return repr(node.value)
        case tree.Name():
            return "name", _prefix(node.prefix), node.name.lower()
        case tree.TableReference():
            return _prefix(node.prefix), repr(node._replace(prefix=None, parts=node.parts or ("data",))).lower()
        case tree.Unary():
            return node.operator
        case tree.ArrayConstant():
            return repr(node.rows)
    return type(node).__name__, len(tree.children(node))


class Likeness:
    """Numbers formulas, in one workbook or in several. Equal numbers are copies of each other."""

    def __init__(self) -> None:
        self._of_shapes: dict[Shape, int] = {}
        self._forms: dict[Hashable, int] = {}
        self._formulas: dict[Hashable, int] = {}

    def form(self, shape: Shape) -> int:
        """The same for formulas that differ only in their numbers and in where their references point."""
        if shape not in self._of_shapes:
            key = shape.text if shape.tree is None else tuple(map(_essence, tree.walk(shape.tree)))
            self._of_shapes[shape] = self._forms.setdefault(key, len(self._forms) + 1)
        return self._of_shapes[shape]

    def formula(self, shape: Shape, params: Params, mode: Mode) -> int:
        key = self._of_shapes.get(shape) or self.form(shape), params, mode is Mode.PLAIN
        return self._formulas.setdefault(key, len(self._formulas) + 1)

    def forms(self, book: Book) -> Ints:
        return _by_number(book, [self.form(block.shape) for block in book.blocks.values()])

    def formulas(self, book: Book) -> Ints:
        return _by_number(book, [self.formula(block.shape, block.params, block.mode) for block in book.blocks.values()])


def _by_number(book: Book, of_blocks: list[int]) -> Ints:
    """An array that a block's number indexes. Where there is no block it has 0."""
    numbers = np.zeros(book.last_block + 1, np.int32)
    numbers[list(book.blocks)] = of_blocks
    return numbers


def formulas_differ(first: Book, second: Book) -> bool:
    """Cell for cell, with no regard for moves. A copy that holds only values has no formulas to differ."""
    likeness = Likeness()

    def placed(book: Book) -> dict[str, bytes]:
        numbers, found = likeness.formulas(book), {}
        for sheet in (sheet for sheet in book.sheets if sheet.has_formulas):
            cells = sheet.store.owners.nonzero()[0]
            found[sheet.name.lower()] = np.array(
                [*sheet.store.positions(cells), numbers[sheet.store.owners[cells]]]
            ).tobytes()
        return found

    return bool(first.blocks and second.blocks) and placed(first) != placed(second)


def formula_in(block: Block, row: int, col: int) -> str:
    """As Excel's formula bar shows it."""
    text = displayed(block.text(row, col))
    return f"{{{text}}}" if block.mode in (Mode.ARRAY, Mode.DATA_TABLE) else text
