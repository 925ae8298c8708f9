"""The examples run."""

import doctest
import re

import bayt
import nbclient
import nbformat
from conftest import ROOT
from sklearn.base import clone


def test_the_docstring():
    tried = doctest.testmod(bayt)
    assert tried.attempted > tried.failed == 0


def test_the_manual(tmp_path, monkeypatch, verses, saved):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "data").symlink_to(ROOT / "data")
    page = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert names["model"].classes_.tolist() == ["hafez", "saadi"]

    best, rows = names["search"].best_estimator_, (verses.text, verses.label)
    assert saved(best) == saved(clone(best).fit(*rows, groups=verses.poem))
    assert saved(best) != saved(clone(best).fit(*rows))


def test_the_notebook(tmp_path, monkeypatch):
    monkeypatch.setenv("CORPUS", str(ROOT / "data/sample"))
    path = ROOT / "crates/bayt-python/examples/hafez-saadi.ipynb"
    notebook = nbformat.read(path, as_version=4)
    nbclient.execute(notebook, cwd=tmp_path)

    ids = (ROOT / "data/sample/evaluate.csv").read_text(encoding="utf-8").splitlines()
    assert len((tmp_path / "output.csv").read_text().splitlines()) == len(ids)
    assert bayt.load(tmp_path / "poets.bayt").classes_.tolist() == ["hafez", "saadi"]
