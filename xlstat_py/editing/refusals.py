"""What Excel refuses in a typed formula, by the grammar of [MS-XLSX] 2.2.2. A file that held it would need repair."""

from __future__ import annotations

from ..engine.compiling.compiler import Compiler
from ..engine.compiling.reads import column_position
from ..engine.compiling.reference_operators import OPERATORS
from ..functions.declaring.signature import MAX_ARGUMENTS
from ..model.book import Book
from ..syntax import tree
from ..syntax.function_names import BUILT_IN, declares
from ..syntax.spelling import declared
from ..syntax.tree import Node
from ..values.errors import REF, InputError
from ..values.phrases import counted, nearest

MAX_LEVELS = 64
MAX_LITERAL_LENGTH = 255
_MOST_BINDING_ARGUMENTS = 254
_PAIRS_OF_PARTS = ({"headers", "data"}, {"data", "totals"})


def check_calculable(compiler: Compiler, root: Node) -> None:
    """Refuse the mistakes that leave a formula without a meaning, even if it is never stored."""
    for node in tree.walk(root):
        prefix = getattr(node, "prefix", None)
        for name in (prefix.sheet, prefix.last_sheet) if prefix and not prefix.book else ():
            if name:
                compiler.scope.existing_sheet(name)
        if isinstance(node, tree.Call) and node.mark != "_xlpm.":
            function = compiler.function(node)
            if function and (cause := function.signature.refusal(len(node.args))):
                raise InputError(f"{node.name.upper()} {cause}")


def check_storable(compiler: Compiler, root: Node, in_cell: bool) -> None:
    """Refuse what Excel would not let into a cell or a name. The tree is that of the stored spelling."""
    stack = [(root, 0)]
    while stack:
        node, level = stack.pop()
        level += isinstance(node, tree.Call) and node.name not in ("SINGLE", "ANCHORARRAY")
        if level > MAX_LEVELS:
            raise InputError(f"functions may be nested at most {MAX_LEVELS} deep")
        _check_node(compiler, node)
        stack += [(child, level) for child in reversed(tree.children(node))]
    if in_cell and isinstance(root, tree.Chain) and root.operators[0] == ",":
        raise InputError("a list of ranges needs parentheses around it")


def _check_node(compiler: Compiler, node: Node) -> None:
    book, prefix = compiler.programs.book, getattr(node, "prefix", None)
    if prefix and compiler.scope_of(prefix) is None:
        raise InputError(f"[{prefix.book}] is not the number of a link of this workbook, and none can be added")
    if isinstance(node, tree.Constant | tree.ArrayConstant):
        values = [node.value] if isinstance(node, tree.Constant) else [value for row in node.rows for value in row]
        if any(_units(value) > MAX_LITERAL_LENGTH for value in values if isinstance(value, str)):
            raise InputError(f"text in a formula may have at most {MAX_LITERAL_LENGTH} characters; join parts with &")
    elif isinstance(node, tree.TableReference) and compiler.scope_of(prefix) is book:
        _check_table(book, node)
    elif isinstance(node, tree.Chain) and node.operators[0] in OPERATORS:
        if not all(_may_be_reference(compiler, operand) for operand in node.operands):
            sign = {",": "a comma outside a function's arguments", " ": "a space", ":": "a colon"}[node.operators[0]]
            raise InputError(f"{sign} can join only references")
    elif isinstance(node, tree.Call | tree.Invocation) and len(node.args) > MAX_ARGUMENTS:
        raise InputError(f"a function may have at most {MAX_ARGUMENTS} arguments")
    elif isinstance(node, tree.Call) and node.mark != "_xlpm.":
        _check_call(compiler, node)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def _check_table(book: Book, node: tree.TableReference) -> None:
    name = node.table or ""
    table = book.tables.get(name.lower())
    if table is None:
        raise InputError(f"there is no table {name!r}{nearest(name, [each.name for each in book.tables.values()])}")
    for column in (node.first_column, node.last_column):
        if column is not None and column_position(table, column) is None:
            raise InputError(f"table {table.name} has no column {column!r}{nearest(column, table.columns)}")
    if len(node.parts) > 2 or (len(node.parts) == 2 and set(node.parts) not in _PAIRS_OF_PARTS):
        raise InputError("of a table's parts, only #Data can be joined with another: #Headers or #Totals")


def _check_call(compiler: Compiler, node: tree.Call) -> None:
    name = node.name.upper()
    if declares(name, 0):
        _check_variables(name, node.args)
    elif function := compiler.function(node):
        for at, arg in enumerate(node.args):
            if function.needs_reference(at) and not _may_be_reference(compiler, arg):
                raise InputError(f"argument {at + 1} of {name} has to be a reference to cells")


def _check_variables(name: str, args: tuple[Node, ...]) -> None:
    count, is_let = len(args), name == "LET"
    if not 0 < count <= _MOST_BINDING_ARGUMENTS or (is_let and (count < 3 or not count % 2)):
        raise InputError(f"{name} cannot take {counted(count, 'argument')}")
    seen = set()
    for at in range(0, count - 1, 2 if is_let else 1):
        variable, is_optional = declared(args[at]) or ("", False)
        if not variable or (is_optional if is_let else "." in variable):
            raise InputError(f"argument {at + 1} of {name} has to be a name for a variable")
        if variable.lower() in seen:
            raise InputError(f"{name} declares {variable} twice")
        seen.add(variable.lower())


def _may_be_reference(compiler: Compiler, node: Node) -> bool:
    match node:
        case tree.Parentheses():
            return _may_be_reference(compiler, node.inner)
        case tree.Constant():
            return node.value is REF
        case tree.Chain():
            return node.operators[0] in OPERATORS
        case tree.Call() if node.mark != "_xlpm." and not declares(node.name.upper(), 0):
            function = compiler.function(node)
            return function.gives_reference if function else node.name.upper() not in BUILT_IN
    return not isinstance(node, tree.Number | tree.ArrayConstant | tree.Unary)
