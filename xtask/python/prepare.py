"""Lays out one benchmark corpus as plain CSV files, whole or not at all.

Usage: prepare.py CORPORA FOLDER

The folder's name says which corpus: one of CORPORA, or one made from them with a fixed seed.
"""

import csv
import gzip
import random
import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

SHUFFLED_ROWS = 5_000_000
ROW_WORDS = 300
MIDDLE_WORDS = 2000


def read(path: Path, *columns: str) -> Iterator[list[str]]:
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            yield [row[column] for column in columns]


def write(path: Path, header: str, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        print(header, file=file)
        csv.writer(file, lineterminator="\n").writerows(rows)


def copy(source: Path, out: Path) -> None:
    for path in source.iterdir():
        opener = gzip.open if path.suffix == ".gz" else open
        with (
            opener(path, "rb") as old,
            (out / path.name.removesuffix(".gz")).open("wb") as new,
        ):
            shutil.copyfileobj(old, new)
    write(out / "one-line.csv", "text", islice(read(out / "test.csv", "text"), 1))


def federalist(source: Path, out: Path, withhold: int) -> None:
    """Labels the disputed papers as Mosteller and Wallace do, and withholds some of Hamilton's."""
    papers = list(read(source / "train.csv", "text", "label"))
    withheld = [paper for paper in papers if paper[1] == "hamilton"][2::5][:withhold]
    disputed = ([text, "madison"] for [text] in read(source / "disputed.csv", "text"))
    write(
        out / "train.csv",
        "text,label",
        (paper for paper in papers if paper not in withheld),
    )
    write(out / "withheld.csv", "text,label", withheld)
    write(out / "disputed.csv", "text,label", disputed)


def first_novels(out: Path) -> None:
    """Keeps each author's first novel."""
    firsts: dict[str, list[str]] = {}
    for novel in read(out / "train.csv", "text", "label"):
        firsts.setdefault(novel[1], novel)
    write(out / "train.csv", "text,label", firsts.values())


def novels_in_rows(out: Path) -> None:
    """Cuts the novels into short rows that name their work."""
    rows = []
    for text, author, work in read(out / "train.csv", "text", "label", "id"):
        words = text.split()
        for start in range(0, len(words), ROW_WORDS):
            rows.append([" ".join(words[start : start + ROW_WORDS]), author, work])
    write(out / "train.csv", "text,label,work", rows)


def novels_with_strangers(out: Path) -> None:
    """Takes out every third author, whose test passages become the strangers."""
    novels, passages = (
        list(read(out / name, "text", "label"))
        for name in ["train.csv", "test-2000.csv"]
    )
    strangers = sorted({author for _, author in novels})[::3]
    for name, rows, strange in [
        ("train.csv", novels, False),
        ("test.csv", passages, False),
        ("strangers.csv", passages, True),
    ]:
        kept = (row for row in rows if (row[1] in strangers) == strange)
        write(out / name, "text,label", kept)


FROM_NOVELS = {
    "novels-first": first_novels,
    "novels-rows": novels_in_rows,
    "novels-strangers": novels_with_strangers,
}


def together(source: Path, out: Path) -> None:
    """All the works of a corpus, whole and cut to their middles."""
    parts = (source / f"{part}.csv.gz" for part in ["train", "test", "others"])
    works = [
        work
        for part in parts
        if part.exists()
        for work in read(part, "id", "text", "label")
    ]
    write(out / "whole.csv", "id,text,label", works)
    for work in works:
        words = work[1].split()
        start = max(0, len(words) - MIDDLE_WORDS) // 2
        work[1] = " ".join(words[start : start + MIDDLE_WORDS])
    write(out / "middle.csv", "id,text,label", works)


def tenfold(rows: list[list[str]]) -> Iterator[list[str]]:
    """The rows, then nine times as many new ones, each spliced from three by one poet.

    One new row in ten also coins a word, so that the vocabulary grows as that of real text does.
    """
    rng = random.Random(0)
    couplets = defaultdict(list)
    for text, poet, _ in rows:
        couplets[poet].append(text.split())
    yield from rows
    for round_ in range(1, 10):
        for text, poet, poem in rows:
            middle, end = rng.choices(couplets[poet], k=2)
            words = text.split()[:4] + middle[4:9] + end[9:]
            if words and rng.random() < 0.1:
                words[-1] = rng.choice(words)[:3] + rng.choice(words) + words[-1][-2:]
            yield [" ".join(words), poet, f"{poem}-{round_}"]


def shuffled(out: Path) -> None:
    """Two files of predictions for the same ids, in different orders, that mostly agree."""
    rng = random.Random(0)
    ids = list(range(1, SHUFFLED_ROWS + 1))
    for name, changed in [("a.csv", 0.0), ("b.csv", 0.1)]:
        rng.shuffle(ids)
        rows = (
            (id_, ("hafez", "saadi")[(id_ % 5 < 3) ^ (rng.random() < changed)])
            for id_ in ids
        )
        write(out / name, "id,label", rows)


def main(corpora: Path, folder: Path) -> None:
    csv.field_size_limit(1 << 30)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        out = Path(scratch, folder.name)
        out.mkdir()
        match folder.name:
            case "federalist":
                federalist(corpora / "federalist", out, withhold=0)
            case "federalist-withheld":
                federalist(corpora / "federalist", out, withhold=10)
            case "poets67-tenfold":
                rows = list(
                    read(corpora / "poets67/train.csv.gz", "text", "label", "poem")
                )
                write(out / "train.csv", "text,label,poem", tenfold(rows))
            case "shuffled":
                shuffled(out)
            case name if name.endswith("-together"):
                together(corpora / name.removesuffix("-together"), out)
            case name if name in FROM_NOVELS:
                copy(corpora / "novels", out)
                FROM_NOVELS[name](out)
            case name:
                copy(corpora / name, out)
        out.rename(folder)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
