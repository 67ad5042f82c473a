"""Compare blocks and generated loops with single cells. All that these tests know of the engine's insides is here."""

from collections import Counter
from copy import copy

from xlstat_py.engine import batching
from xlstat_py.engine.compiling.loop_source import LOOP
from xlstat_py.engine.scheduling.strategies import binding, stepping
from xlstat_py.functions.declaring import registry
from xlstat_py.functions.declaring.parameters import KINDS


def assert_same_cell_by_cell(book, ref, formulas, monkeypatch):
    """`ref` has a column for each formula. The results must be the same to the last bit, and are returned by column."""
    assert book.calculate() == []
    together = list(zip(*book[ref], strict=True))
    _go_cell_by_cell(monkeypatch)
    assert book.recalculate() == []
    for formula, ours, single in zip(formulas, together, zip(*book[ref], strict=True), strict=False):
        assert_same_bits(ours, single, formula)
    return together[: len(formulas)]


def assert_same_bits(ours, others, formula):
    pairs = enumerate(zip(ours, others, strict=True))
    differing = {at: (one, other) for at, (one, other) in pairs if repr(one) != repr(other)}
    assert not differing, f"{formula} differs at these places in its column: {differing}"


def _go_cell_by_cell(monkeypatch):
    monkeypatch.setattr(batching, "SMALLEST_BATCH", 10**9)
    monkeypatch.setattr(stepping, "WORTH_A_LOOP", 10**9)


def count_cells_served_by_loops(monkeypatch):
    """From now on, count by column (A is 0) the cells that a generated loop calculates and does not hand back."""
    served, build = Counter(), binding._loop

    def build_counting(scheduler, block, live):
        if (loop := build(scheduler, block, live)) is None:
            return None

        def run(cells, out, general, *rest):
            def hand_back(address):
                served[block.rect.left] -= 1
                general(address)

            for _ in loop.run(LOOP)(cells, out, hand_back, *rest):
                served[block.rect.left] += 1
                yield

        counting = copy(loop)
        counting.run = lambda template: run
        return counting

    monkeypatch.setattr(binding, "_loop", build_counting)
    return served


def function_names():
    """With the one that only files hold, which the list for users leaves out."""
    return [*registry.all_functions(), *filter(registry.find, ["_LONGTEXT"])]


def inlined_names():
    """The functions, without the operators, that loops and single cells calculate by a shortcut over floats."""
    return {name for name, function in registry.all_functions().items() if function.on_floats}


def argument_lists(name):
    """Some of the parameter lists that a function accepts, shortest first. A parameter is a name and a kind."""
    signature = registry.find(name).signature
    counts = filter(signature.accepts, range(max(len(signature.fixed), 1) + 4))
    return [[(each.name, _kind(each.kind)) for each in signature.parameters(count)] for count in counts]


def _kind(kind):
    for word, names in {"lambda": ["Lambda"], "text": ["str"], "logical": ["bool", "Logicals"]}.items():
        if any(kind is KINDS[name] for name in names):
            return word
    return "value" if kind.takes_value or kind is KINDS["Lazy"] else "range"
