"""Input past a limit gets its answer in bounded memory, and no workbook reaches outside itself."""

import signal
import subprocess
import sys

import pytest

import xlstat_py as xl
from tests.packages import MAIN, OFFICE, PACKAGE, defined, package, rows
from tests.support import NUM, ROOT, inside
from xlstat_py.engine import recursion
from xlstat_py.functions.families.text import patterns as text_patterns

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's memory cap and signals")
PAST_A_LIMIT = {
    "SEQUENCE(1000000,16000)": "#NUM!",
    "SUM(SEQUENCE(1000000)*SEQUENCE(1,16000))": "#NUM!",
    "MAKEARRAY(1000000,16000,LAMBDA(r,c,1))": "#NUM!",
    "MMULT(SEQUENCE(100000),SEQUENCE(1,16000))": "#NUM!",
    "ROWS(B:XFD&1)": "#NUM!",
    'REPT("ab",1E9)': "#VALUE!",
    'REDUCE("a",SEQUENCE(64),LAMBDA(t,n,t&t))': "#VALUE!",
    "LET(f,LAMBDA(g,g(g)+g(g)),f(f))": "#NUM!",
    'SEARCH(REPT("?",16000)&"b",REPT("a",32000))': "#VALUE!",
    'SEARCH(REPT("*a",100)&"b",REPT("a",30000))': "#VALUE!",
}


def python(script, *args):
    result = subprocess.run([sys.executable, "-c", script, *args], capture_output=True, text=True, cwd=ROOT)
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()


@on_linux
def test_limits_under_a_memory_cap():
    script = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30)); import xlstat_py as xl\n"
        "for formula in sys.argv[1:]: print(xl.evaluate(formula))"
    )
    assert dict(zip(PAST_A_LIMIT, python(script, *PAST_A_LIMIT), strict=True)) == PAST_A_LIMIT


def column_of(formula, count, **names):
    return xl.load(package(rows(**{f"A{row}": (None, formula) for row in range(1, count + 1)}), tail=defined(**names)))


def test_a_recursion_is_bounded_in_depth_and_in_branching(monkeypatch):
    monkeypatch.setattr(recursion, "MAX_REENTRIES", 10_000)
    down = "LAMBDA(x,IF(x<1,0,Down(x-1)+1))"
    assert column_of("Down(ROW()*500)", 8, Down=down)["A3:A6"] == [[1500], [2000], [NUM], [NUM]]
    fibonacci = "LAMBDA(x,IF(x<2,x,Fib(x-1)+Fib(x-2)))"
    assert column_of("Fib(ROW()*10)", 7, Fib=fibonacci)["A6:A7"] == [[1548008755920], [190392490709135]]
    (cell,) = column_of("Fib({50,50})", 1, Fib=fibonacci.replace("x<2", "MIN(x)<1+ROW()")).calculate()
    assert "calls itself more than 10,000 times" in cell.reason


def test_a_recursion_that_draws_is_not_remembered():
    book = column_of("Pair(1)", 1, Pair="LAMBDA(x,IF(x,Pair(0)=Pair(0),RAND()))")
    assert book["A1"] is False


def test_names_that_double_at_each_step_are_not_calculated():
    names = {"n_0": "1"} | {f"n_{step + 1}": f"n_{step}+n_{step}" for step in range(40)}
    assert column_of("n_10", 1, **names)["A1"] == 1024
    assert "expands to more than" in column_of("n_40", 1, **names).calculate()[0].reason


def test_a_runaway_pattern_spends_its_time_once(monkeypatch):
    monkeypatch.setattr(text_patterns, "_MOST_OVERRUN", 0.1)
    book = column_of(r'REGEXTEST(REPT("a",60+ROW())&"!","^(a|aa)+(a+)+\1\2$")', 20)
    assert len(book.calculate()) == 20
    assert inside(book).environment.pattern_seconds > 0.09


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (lambda: " " * (70 << 20), "more than 150 times its size"),
        (lambda: rows(A1=(0, "1", 't="array" ref="A1:CA1048576"')), "more than 54,000,000 cells"),
        (
            lambda: rows(**{f"{a}{b}{row}": 1 for a in "ABCDEFGHIJ" for b in "ABCDEFGHIJ" for row in (1, 1048576)}),
            "span",
        ),
    ],
)
def test_a_small_file_that_asks_for_too_much_is_refused(body, cause):
    with pytest.raises(xl.InputError, match=cause):
        xl.load(package(body()))


def test_an_overlong_formula_is_not_calculated():
    assert "more than 100,000 characters" in column_of("1+" * 50_001 + "1", 1).calculate()[0].reason


def test_an_interrupted_iteration_leaves_no_guess():
    book = xl.load(package(rows(A1=(0, "Half(A1)+1")), tail='<calcPr iterate="1"/>'))
    interrupts = [KeyboardInterrupt, None]

    @book.function
    def half(x: float):
        if interrupts and (interrupt := interrupts.pop()):
            raise interrupt
        return x / 2

    with pytest.raises(KeyboardInterrupt):
        book.calculate()
    assert book["A1"] == pytest.approx(2)


def test_no_formula_opens_a_file_or_a_connection(tmp_path):
    (other := tmp_path / "other.xlsx").write_bytes(package(rows(A1=7)))
    formulas = [
        "[1]S!A1",
        f"""INDIRECT("'{tmp_path}/[other.xlsx]S'!A1")""",
        f'HYPERLINK("{other.as_uri()}")',
        'WEBSERVICE("http://127.0.0.1:9/")',
        f"""FILTERXML("<!DOCTYPE a [<!ENTITY e SYSTEM '{other.as_uri()}'>]><a>&e;</a>","/a")""",
    ]
    link = f'<externalLink xmlns="{MAIN}"><externalBook xmlns:r="{OFFICE}" r:id="rId1"/></externalLink>'
    target = f'<Relationship Id="rId1" Type="{OFFICE}/externalLinkPath" Target="{other}" TargetMode="External"/>'
    data = package(
        rows(**{f"A{row}": (None, formula) for row, formula in enumerate(formulas, 1)}),
        tail='<externalReferences><externalReference r:id="rId1"/></externalReferences>',
        related=[("externalLink", "l.xml", link)],
        parts={"xl/_rels/l.xml.rels": f'<Relationships xmlns="{PACKAGE}/relationships">{target}</Relationships>'},
    )
    (path := tmp_path / "book.xlsx").write_bytes(data)
    script = (
        "import sys, xlstat_py as xl\n"
        "sys.addaudithook(lambda event, args: event.startswith(('open', 'socket', 'subprocess'))"
        " and (event != 'open' or 'other' in str(args[0])) and print('OPENED', event))\n"
        "book = xl.load(sys.argv[1]); book.calculate(); print(*[row[0] for row in book['A1:A5']], sep='\\n')"
    )
    assert python(script, path) == ["#REF!", "#REF!", other.as_uri(), "#NAME?", "#VALUE!"]


@on_linux
def test_ctrl_c_ends_cleanly(tmp_path):
    (tmp_path / "book.xlsx").write_bytes(package(rows(A1=(0, "Wait()"))))
    (tmp_path / "wait.py").write_text(
        "import time\ndef wait():\n    print('waiting', flush=True)\n    time.sleep(60)\n"
    )
    command = [sys.executable, "-m", "xlstat_py", "recalc", "book.xlsx", "-o", "out.xlsx", "--functions", "wait.py"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        text=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as process:
        assert process.stdout.readline() == "waiting\n"
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, "xlstat: interrupted\n")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["book.xlsx", "wait.py"]
