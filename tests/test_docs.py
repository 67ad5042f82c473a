"""The examples in the README and the docs run, and print what the page says."""

import doctest
import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT, run

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(language):
    found = {page: re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL) for page in PAGES}
    return [pytest.param(blocks, id=page.name) for page, blocks in found.items() if blocks]


@pytest.fixture(autouse=True)
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "workbooks", tmp_path / "workbooks")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("blocks", examples("pycon"))
def test_python_sessions(blocks):
    session = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, "page", None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(session)
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("blocks", examples("console"))
def test_commands(blocks):
    for command, expected in re.findall(r"^\$ xlstat (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.MULTILINE):
        result = run(*shlex.split(command))
        assert result.exit_code < 2, result.output
        assert doctest.OutputChecker().check_output(expected or "...", result.output, doctest.ELLIPSIS), result.output


def test_links_lead_to_files():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))]
    assert links and not [link for page, link in links if not (page.parent / link).exists()]


def test_the_guide_to_adding_a_function():
    source = re.search(r"```python\n(.*?)```", (ROOT / "docs" / "architecture.md").read_text("utf-8"), re.DOTALL)[1]
    script = (
        "import sys, xlstat_py as xl; exec(sys.stdin.read(), {'__package__': 'xlstat_py.functions.families'})\n"
        "print(xl.evaluate('=CLAMP({0,5,9},1,{8,8,0})'))"
    )
    result = subprocess.run([sys.executable, "-c", script], input=source, capture_output=True, text=True, cwd=ROOT)
    assert result.stdout == "[[1.0, 5.0, #NUM!]]\n", result.stderr
