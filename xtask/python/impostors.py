"""The peers of `bayt train --others`: Cosine Delta, and the impostors method on its distances.

Usage: impostors.py KNOWN.csv OTHERS.csv ASKED.csv

It prints, as JSON, each method's label for each asked work and its score for the best candidate.
A work is a row, or all the rows of one poem.
"""

import csv
import json
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.preprocessing import StandardScaler, normalize

NONE = "(none)"
WORDS = 2000
ROUNDS = 100

Floats = NDArray[np.float64]


def works(path: Path) -> tuple[list[str], list[str]]:
    """The text and the author of each work, in the order met."""
    lines: dict[tuple[str, str], list[str]] = {}
    with path.open(encoding="utf-8", newline="") as file:
        for number, row in enumerate(csv.DictReader(file)):
            work = (row["label"], row.get("poem") or str(number))
            lines.setdefault(work, []).append(row["text"])
    return ["\n".join(own) for own in lines.values()], [author for author, _ in lines]


def cosines(texts: Floats, authors: Floats) -> Floats:
    found: Floats = normalize(texts) @ normalize(authors).T
    return found


def impostors(asked: Floats, authors: Floats, n_candidates: int) -> Floats:
    """How often each candidate is nearest, among random halves of the words and the others."""
    rng = np.random.default_rng(0)
    wins = np.zeros((len(asked), len(authors)))
    n_words, others = asked.shape[1], np.arange(n_candidates, len(authors))
    for _ in range(ROUNDS):
        words = rng.permutation(n_words)[: n_words // 2]
        drawn = rng.permutation(others)[: (len(others) + 1) // 2]
        rivals = np.concatenate([np.arange(n_candidates), drawn])
        nearest = cosines(asked[:, words], authors[rivals][:, words]).argmax(axis=1)
        wins[np.arange(len(asked)), rivals[nearest]] += 1
    return wins[:, :n_candidates] / ROUNDS


def main(known: Path, others: Path, asked: Path) -> None:
    csv.field_size_limit(1 << 30)
    (own_texts, own), (other_texts, other) = works(known), works(others)
    candidates = sorted(set(own))
    words = CountVectorizer(token_pattern=r"\w+", max_features=WORDS)
    shares = normalize(words.fit_transform(own_texts + other_texts), "l1").toarray()
    scaler = StandardScaler().fit(shares[len(own) :])
    scores, labels = scaler.transform(shares), np.array(own + other)
    names = candidates + sorted(set(other) - set(own))
    authors = np.array([scores[labels == name].mean(axis=0) for name in names])
    texts = normalize(words.transform(works(asked)[0]), "l1").toarray()
    texts = scaler.transform(texts)

    def guesses(values: Floats, accepted: NDArray[np.bool_]) -> list[dict[str, object]]:
        return [
            {"label": candidates[row.argmax()] if yes else NONE, "score": row.max()}
            for row, yes in zip(values, accepted, strict=True)
        ]

    near = cosines(texts, authors)
    wins = impostors(texts, authors, len(candidates))
    delta = guesses(near[:, : len(candidates)], near.argmax(axis=1) < len(candidates))
    print(json.dumps([delta, guesses(wins, wins.max(axis=1) >= 0.5)]))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
