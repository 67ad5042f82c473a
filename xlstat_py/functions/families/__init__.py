"""The worksheet functions, grouped as Excel groups them, with a file for each family."""

from pathlib import Path

# A name is looked for in these first, so that most workbooks never import the others.
_COMMON = """operators logical.choices math.totals statistical.moments statistical.paired math.arithmetic math.rounding
    information.value_facts lookup.lookups statistical.criteria text.basics dates.parts"""
_HERE = Path(__file__).parent
_FILES = sorted(".".join(path.relative_to(_HERE).with_suffix("").parts) for path in _HERE.rglob("[!_]*.py"))
NAMES = list(dict.fromkeys(_COMMON.split() + _FILES))
