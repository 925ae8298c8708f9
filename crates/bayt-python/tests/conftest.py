import shutil
import subprocess
from pathlib import Path

import bayt
import pandas as pd
import pytest

ROOT = Path(__file__).parents[3]
SAMPLE = ROOT / "data/sample/train_test.csv"


@pytest.fixture(scope="session")
def verses():
    return pd.read_csv(SAMPLE)


@pytest.fixture(scope="session")
def auto(verses):
    return bayt.Classifier().fit(verses.text, verses.label, groups=verses.poem)


@pytest.fixture(scope="session")
def classic(verses):
    return bayt.Classifier("classic").fit(verses.text, verses.label)


@pytest.fixture(params=["auto", "classic"])
def model(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def saved(tmp_path):
    """The bytes of a classifier's file."""

    def save(classifier):
        classifier.save(tmp_path / "saved.bayt")
        return (tmp_path / "saved.bayt").read_bytes()

    return save


@pytest.fixture(scope="session")
def command():
    """Runs the `bayt` command, and returns what it printed."""
    assert shutil.which("bayt"), (
        "put the bayt command on the PATH, or run `cargo xtask wheel`"
    )
    return lambda *words: subprocess.check_output(["bayt", *map(str, words), "--quiet"])
