"""Fuzz a parser, guided by coverage: `python -m tests.fuzz.with_atheris formulas|sheets FOLDER [libFuzzer's flags]`.

It needs `pip install atheris`. FOLDER keeps the corpus, and a failing input is written to the current folder.
"""

import sys
from importlib import import_module
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["xlstat_py"]):
    import_module("xlstat_py.api.workbook")
    from tests.fuzz import formula_text, sheet_bytes


def main(parser, folder, *flags):
    target = {"formulas": formula_text, "sheets": sheet_bytes}[parser]
    corpus, words = Path(folder, "corpus"), Path(folder, "words")
    corpus.mkdir(parents=True, exist_ok=True)
    for number, sample in enumerate(target.SAMPLES):
        (corpus / f"sample-{number}").write_text(sample, "utf-8")
    escaped = ["".join(f"\\x{byte:02x}" for byte in piece.encode()) for piece in target.PIECES]
    words.write_text("".join(f'"{piece}"\n' for piece in escaped))
    check = target.check if target is sheet_bytes else lambda data: target.check(data.decode(errors="ignore"))
    atheris.Setup([sys.argv[0], str(corpus), f"-dict={words}", "-max_len=400", *flags], check)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
