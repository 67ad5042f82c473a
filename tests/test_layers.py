"""What import-linter's contracts cannot say."""

import ast
import re

import grimp

from tests.support import ROOT
from xlstat_py.engine.scheduling.graph import components


def test_no_cycle_of_imports_has_more_than_five_files():
    graph = grimp.build_graph("xlstat_py", cache_dir=None)
    graph.remove_module("xlstat_py")  # It names everything for type checkers, and the command line reads its version.
    cycles = [sorted(found) for found in components(graph.modules, graph.find_modules_directly_imported_by)]
    assert [cycle for cycle in cycles if len(cycle) > 5 or len({name.rpartition(".")[0] for name in cycle}) > 1] == []


def test_only_the_model_writes_the_arrays_of_cells():
    def writes(node):
        is_write = isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store)
        return is_write and re.search(r"store\.(values|stored|owners|last)$", ast.unparse(node.value))

    paths = (ROOT / "xlstat_py").rglob("*.py")
    assert {path.name for path in paths if any(map(writes, ast.walk(ast.parse(path.read_bytes()))))} == set()
