"""The script that repeats the score, on a repository and a folder made here."""

import re
import shutil
from collections import defaultdict

import pytest

from benchmarks import fidelity
from tests.packages import package

CELLS = {
    "right": '<c r="A1"><f>1+1</f><v>2</v></c>',
    "wrong": '<c r="A1"><f>1+1</f><v>3</v></c>',
    "macro": '<c r="A1"><f>Mine()</f><v>3</v></c>',
    "empty": '<c r="A1"><v>3</v></c>',
}
SUMMARY = "2 of 4 workbooks (50.0%) have no differing cell, 1 of them with cells not calculated; 1 differ; 1 refused"


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_set_is_fetched_at_its_commit_and_then_read_from_the_folder(tmp_path, capsys):
    repository = tmp_path / "host" / "owner" / "books"
    repository.mkdir(parents=True)
    fidelity.git(repository, "init")
    fidelity.git(repository, "config", "uploadpack.allowFilter", "true")

    def commit(cells):
        for name, cell in cells.items():
            (repository / f"año {name}.xlsx").write_bytes(package(f'<row r="1">{cell}</row>'))
        fidelity.git(repository, "add", ".")
        fidelity.git(repository, "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "-m", "Save")
        return fidelity.git(repository, "rev-parse", "HEAD").decode().strip()

    first = commit(CELLS)
    commit({"right": CELLS["wrong"]})
    rows = [f"some\towner/books\t{first}\taño {name}.xlsx\t{name}.xlsx" for name in CELLS]
    rows.append(f"lost\towner/gone\t{first}\tgone.xlsx\tgone.xlsx")
    (tmp_path / "list.tsv").write_text("\n".join(["set\trepository\tcommit\tpath\tfile", *rows]), "utf-8")
    options = [str(tmp_path / "books"), "--list", str(tmp_path / "list.tsv"), "--host"]
    for host in ("host", "nowhere"):
        assert fidelity.main(["some", *options, (tmp_path / host).as_uri()]) == 0
        assert SUMMARY in capsys.readouterr().out
    assert fidelity.main(["lost", *options, (tmp_path / "host").as_uri()]) == 1
    assert "1 of the 1 could not be fetched" in capsys.readouterr().out


def test_the_list_names_each_workbook_once_and_keeps_the_unseen_owners_apart():
    rows, owners = fidelity.listed(fidelity.LIST), defaultdict(set)
    for row in rows:
        assert re.fullmatch("[0-9a-f]{40}", row["commit"])
        owners[row["set"]].add(row["repository"].split("/")[0].lower())
    assert len({row["file"].lower() for row in rows}) == len(rows)
    assert owners.pop("unseen").isdisjoint(set().union(*owners.values()))
