"""Scores the peers on a small corpus as an expert would run them, on normalised text.

Usage: study.py FOLDER TEST...

Trains on FOLDER/train.csv. For each FOLDER/TEST.csv, prints the figures of Naive Bayes, of
the better of two fastText settings, and of a linear SVM.
"""

import json
import re
import sys
import tempfile
import unicodedata
from collections.abc import Callable
from pathlib import Path

from peers import FastText, Peer, ScikitLearn, bayes, evaluate, read_columns, svm

PERSIAN = str.maketrans("يىكۀة\u200c", "ییکهه ")
DROPPED = re.compile("[\u0640\u064b-\u065f\u0670\u200b\u200d-\u200f]")
PUNCTUATION = re.compile(r"[^\w\s]")
HAN = re.compile("[\u4e00-\u9fff]")
LONG_TEXT = 1000


def normalise(text: str) -> str:
    text = DROPPED.sub(
        "", unicodedata.normalize("NFKC", text).casefold().translate(PERSIAN)
    )
    return " ".join(PUNCTUATION.sub(r" \g<0> ", text).split())


def read(path: Path) -> tuple[list[str], list[str]]:
    texts, labels = read_columns(path, "text", "label")
    return list(map(normalise, texts)), labels


def main(folder: str, *names: str) -> None:
    texts, labels = read(Path(folder, "train.csv"))
    tests = [read(Path(folder, f"{name}.csv")) for name in names]
    chinese = sum(HAN.search(text) is not None for text in texts) > len(texts) / 2

    def words(text: str) -> str:
        return " ".join(text) if chinese else text

    def run(peer: Peer, spell: Callable[[str], str] = words) -> list[dict[str, float]]:
        with tempfile.TemporaryDirectory() as scratch:
            model = Path(scratch, "model")
            peer.train(list(map(spell, texts)), labels, model)
            return [
                evaluate(peer.score(model, list(map(spell, lines))), truth)
                for lines, truth in tests
            ]

    naive = run(ScikitLearn(lambda: bayes(alpha=1, ngram_range=(1, 2), binary=True)))
    # Choosing on the first test file can only flatter the peer.
    fast = max(
        run(FastText()),
        run(FastText(wordNgrams=2, epoch=25, lr=0.5, dim=20)),
        key=lambda results: results[0]["accuracy"],
    )
    long = sum(map(len, texts)) > LONG_TEXT * len(texts)
    characters = (1, 3) if chinese else (2, 4) if long else (2, 6)
    linear = run(ScikitLearn(lambda: svm(characters)), str)
    print(json.dumps(list(zip(naive, fast, linear, strict=True))))


if __name__ == "__main__":
    main(*sys.argv[1:])
