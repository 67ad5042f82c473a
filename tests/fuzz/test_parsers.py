"""The two parsers that are our own, on generated input. `with_atheris.py` runs the same checks for longer."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import xlstat_py as xl
from tests.fuzz import formula_text, sheet_bytes
from tests.packages import package
from xlstat_py.functions.declaring.registry import all_functions


@st.composite
def damaged(draw, target):
    """A sample in which a few stretches are replaced by pieces of the language."""
    text = draw(st.sampled_from(target.SAMPLES))
    for _ in range(draw(st.integers(0, 3))):
        start = draw(st.integers(0, len(text)))
        text = text[:start] + draw(st.sampled_from(["", *target.PIECES])) + text[start + draw(st.integers(0, 6)) :]
    return text


_OPERANDS = [
    *["0", "1", "2", "-1", "0.5", "40", "1E15", "1E300", "-1E300", '""', '"a"', '"2"', '"*"', "TRUE", "#N/A", "x"],
    *["A1", "A2", "B2", "C1", "D1", "A1:B2", "A1:A3", "A1:C1", "S:S!A1", "(A1,B1)", "Rate", "{1,2;3,4}", '{1,"b"}'],
    *["LAMBDA(x,x)", "LAMBDA(x,y,x+y)", "SUM"],
]


@st.composite
def _calls(draw, arguments):
    name, function = draw(st.sampled_from(list(all_functions().items())))
    count = draw(st.sampled_from([count for count in range(12) if function.signature.accepts(count)]))
    return f"{name}({','.join(draw(st.lists(arguments | st.just(''), min_size=count, max_size=count)))})"


def _compounds(parts):
    operators = st.sampled_from(["+", "-", "*", "/", "^", "&", "=", "<", ":", " "])
    wrappers = st.sampled_from(["({})", "-{}", "{}%", "@{}", "LET(x,{0},x)", "LAMBDA(x,{})(2)"])
    return _calls(parts) | st.tuples(parts, operators, parts).map("".join) | st.builds(str.format, wrappers, parts)


_FORMULAS = _compounds(st.recursive(st.sampled_from(_OPERANDS), _compounds, max_leaves=4))


@given(damaged(formula_text) | st.lists(st.sampled_from(formula_text.PIECES), max_size=6).map("".join))
@example("LET(x,1,B(x,_xlop.[b]),x)")
@example("LAMBDA(a,[b!D42],a)")
@example("1&_xlop.*2")
@example("a1007007")
@example("SUM(1:1007007)")
@example("ANCHORARRAY(A1#)")
@example("ANCHORARRAY(0%)")
@example("SINGLE(A1:A2&B1)")
def test_any_text_as_a_formula(text):
    formula_text.check(text)


@given(_FORMULAS)
@example("RAND()")
def test_any_function_with_any_arguments(text):
    formula_text.check(text)


@given(damaged(sheet_bytes))
def test_any_bytes_as_a_sheet(text):
    sheet_bytes.check(text.encode())


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('<row r="1" r="1"><c r="A1"/></row>', "not well-formed"),
        ('<row r="1" a:b="1"><c r="A1"/></row>', "not well-formed"),
        ('<row r="1"><c r="A1" s="0" s="0"/></row>', "not well-formed"),
        ('<row r="1"><c r="A1"><f t="array" t="e" ref="A1">1</f></c></row>', "not well-formed"),
        ('<row r="1"><c r="A1" t="inlineStr0><is><t>a</t></is></c></row>', "not well-formed"),
        ('<row r="1"><c r="A1"><f>\ufffe</f></c></row>', "not well-formed"),
        ('<row r="1"><c r="A1"/></row><is>', "not well-formed"),
        ('<row r="1"><c r="A1"><v>1</v></c><c r="A1"><v>2</v></c></row>', "A1 is in the file twice"),
        ('<row r="1"><c r="A1"><v>1</v><v>2</v></c></row>', "A1 .* repeated"),
        ('<row r="1"><b r="A1"><v>1</v></b></row>', "row 1 holds <b>"),
        ('<row><c t="inlineStr"><is><t>a<b/></t></is></c></row>', "holds an element"),
        ('<row r="1"><c r="A1"><f/>1</f></c></row>', "not well-formed"),
        ('<row r="1"><c r="A1"><v/>1</v></c></row>', "not well-formed"),
        ('<c r="A1"><v>1</v></c>', "holds <c> where a row"),
        ('<row r="1"><c r="A1"><v>1_0</v></c></row>', "'1_0' is not a number"),
    ],
)
def test_each_kind_of_damage_is_refused(body, cause):
    with pytest.raises(xl.InputError, match=cause):
        xl.load(package(body))
