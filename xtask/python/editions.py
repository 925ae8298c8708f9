"""Lays out a benchmark corpus in which one author's works are of another edition.

Usage: editions.py CORPORA FOLDER

The folder is named `editions-CORPUS-TRAIT`. The trait is put into the known works of the
second author, in sorted order, and into every questioned passage.
"""

import csv
import re
import sys
import tempfile
import textwrap
import unicodedata
from collections.abc import Callable
from pathlib import Path

from prepare import read, write

N_AUTHORS = 8
KNOWN_WORDS = 20_000
QUESTIONED_WORDS = 2000
PASSAGES_A_WORK = {"novels": 20, "plays": 5}


def numbered(text: str) -> str:
    lines = enumerate(textwrap.wrap(text, 60), 1)
    return "\n".join(f"{number} {line}" for number, line in lines)


def respelled(text: str) -> str:
    text = re.sub(r"(?<=\w)v(?=\w)", "u", text)
    return re.sub(r"\b(do|go|\w+ess|\w+[eo][aeo][klnr])\b", r"\1e", text)


def unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFD", text)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


TRAITS: dict[str, Callable[[str], str]] = {
    "none": str,
    "numbers": numbered,
    "tags": lambda text: re.sub(r"\n\s*\n", "</p>\n<p>", text),
    "encoding": lambda text: re.sub("['\"]", "’", text).encode().decode("latin-1"),
    "spelling": respelled,
    "accents": unaccented,
    "s": lambda text: re.sub(r"s(?=\w)", "f", text),
    "uv": lambda text: text.replace("v", "u").replace("j", "i"),
}


def stretches(text: str, n_words: int, count: int) -> list[str]:
    """Stretches that are evenly spread through a text, and keep its spacing."""
    words = re.findall(r"\S+\s*", text)
    room = max(0, len(words) - n_words)
    starts = (room * (at + 1) // (count + 1) for at in range(count))
    return ["".join(words[start : start + n_words]) for start in starts]


def main(corpora: Path, folder: Path) -> None:
    csv.field_size_limit(1 << 30)
    _, corpus, name = folder.name.split("-")
    train, test = (
        list(read(corpora / corpus / f"{part}.csv.gz", "text", "label"))
        for part in ["train", "test"]
    )
    authors, trait = sorted({label for _, label in train})[:N_AUTHORS], TRAITS[name]
    known = (
        (trait(stretch) if label == authors[1] else stretch, label)
        for text, label in train
        if label in authors
        for stretch in stretches(text, KNOWN_WORDS, 1)
    )
    questioned = (
        (trait(stretch), label)
        for text, label in test
        if label in authors
        for stretch in stretches(text, QUESTIONED_WORDS, PASSAGES_A_WORK[corpus])
    )
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        out = Path(scratch, folder.name)
        out.mkdir()
        write(out / "train.csv", "text,label", known)
        write(out / "test.csv", "text,label", questioned)
        out.rename(folder)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
