"""The benchmark's peers, behind the same three commands as bayt.

Each peer imports its library only when it is used, so that none pays for another's start-up.
"""

import argparse
import csv
import importlib
import json
import pickle
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

CALIBRATION_BINS = 15
THREADS = 2


class Scores(NamedTuple):
    """A row for each text and a column for each label."""

    labels: list[str]
    values: NDArray[np.float64]
    are_log_probabilities: bool


class Peer(Protocol):
    def train(self, texts: list[str], labels: list[str], model: Path) -> None: ...
    def predict(self, model: Path, texts: list[str]) -> list[str]: ...
    def score(self, model: Path, texts: list[str]) -> Scores: ...


class ScikitLearn:
    def __init__(self, pipeline: Callable[[], Any]) -> None:
        self.pipeline = pipeline

    def train(self, texts: list[str], labels: list[str], model: Path) -> None:
        with model.open("wb") as file:
            pickle.dump(
                self.pipeline().fit(texts, labels), file, pickle.HIGHEST_PROTOCOL
            )

    def predict(self, model: Path, texts: list[str]) -> list[str]:
        labels: list[str] = self.load(model).predict(texts).tolist()
        return labels

    def score(self, model: Path, texts: list[str]) -> Scores:
        fitted = self.load(model)
        if hasattr(fitted, "predict_log_proba"):
            return Scores(
                fitted.classes_.tolist(), fitted.predict_log_proba(texts), True
            )
        return votes(fitted.predict(texts).tolist())

    @staticmethod
    def load(model: Path) -> Any:
        with model.open("rb") as file:
            return pickle.load(file)


class FastText:
    PREFIX = "__label__"

    def __init__(self, **settings: float) -> None:
        self.settings = settings

    def train(self, texts: list[str], labels: list[str], model: Path) -> None:
        import fasttext

        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
            # A label ends at the first space.
            file.writelines(
                f"{self.PREFIX}{label.replace(' ', '␣')} {line(text)}"
                for text, label in zip(texts, labels, strict=True)
            )
            file.flush()
            fitted = fasttext.train_supervised(
                file.name, thread=THREADS, verbose=0, **self.settings
            )
        fitted.save_model(str(model))

    def predict(self, model: Path, texts: list[str]) -> list[str]:
        best, _ = self.load(model).f.multilinePredict(
            list(map(line, texts)), 1, 0.0, "strict"
        )
        return [self.label(tags[0]) for tags in best]

    def score(self, model: Path, texts: list[str]) -> Scores:
        fitted = self.load(model)
        columns = {tag: column for column, tag in enumerate(fitted.labels)}
        values = np.full((len(texts), len(columns)), 1e-10)
        # One line at a time, because this version's batch call garbles all but the best label.
        for row, text in zip(values, texts, strict=True):
            for probability, tag in fitted.f.predict(line(text), -1, 0.0, "strict"):
                row[columns[tag]] = probability
        return Scores(list(map(self.label, columns)), np.log(values), True)

    def label(self, tag: str) -> str:
        return tag.removeprefix(self.PREFIX).replace("␣", " ")

    @staticmethod
    def load(model: Path) -> Any:
        from fasttext.FastText import _FastText

        # `load_model` does only this, after a needless warning.
        return _FastText(model_path=str(model))


class VowpalWabbit:
    """It numbers labels from 1, so their names are kept beside the model."""

    def train(self, texts: list[str], labels: list[str], model: Path) -> None:
        numbers = {label: number for number, label in enumerate(sorted(set(labels)), 1)}
        model.with_suffix(".json").write_text(json.dumps(list(numbers)))
        rows = list(zip((str(numbers[label]) for label in labels), texts, strict=True))
        # An online learner forgets the labels that come early in a sorted file.
        shuffled = [
            rows[index] for index in np.random.default_rng(0).permutation(len(rows))
        ]
        self.run(shuffled, "--oaa", str(len(numbers)), "-b", "25", "-f", str(model))

    def predict(self, model: Path, texts: list[str]) -> list[str]:
        labels = json.loads(model.with_suffix(".json").read_text())
        with tempfile.NamedTemporaryFile("r") as numbers:
            self.run(
                [("", text) for text in texts],
                "-t",
                "-i",
                str(model),
                "-p",
                numbers.name,
            )
            return [labels[int(number) - 1] for number in numbers]

    def score(self, model: Path, texts: list[str]) -> Scores:
        return votes(self.predict(model, texts))

    @staticmethod
    def run(rows: list[tuple[str, str]], *arguments: str) -> None:
        from vowpalwabbit import Workspace

        with tempfile.NamedTemporaryFile("w", encoding="utf-8") as file:
            file.writelines(
                f"{label} | {line(text).replace(':', ' ').replace('|', ' ')}"
                for label, text in rows
            )
            file.flush()
            Workspace(arg_list=["--quiet", "-d", file.name, *arguments]).finish()


def bayes(alpha: float = 0.5, **features: Any) -> Any:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    words = CountVectorizer(tokenizer=str.split, token_pattern=None, **features)
    return make_pipeline(words, MultinomialNB(alpha=alpha))


def svm(characters: tuple[int, int] = (2, 6)) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    features = make_union(
        TfidfVectorizer(
            tokenizer=str.split,
            token_pattern=None,
            ngram_range=(1, 2),
            sublinear_tf=True,
        ),
        TfidfVectorizer(analyzer="char", ngram_range=characters, sublinear_tf=True),
    )
    return make_pipeline(features, LinearSVC(C=0.5, random_state=0))


def stylometry(name: str) -> Any:
    return getattr(importlib.import_module("stylometry"), name)()


PEERS: dict[str, Peer] = {
    "bayes": ScikitLearn(bayes),
    "svm": ScikitLearn(svm),
    "delta": ScikitLearn(lambda: stylometry("CosineDelta")),
    "passages": ScikitLearn(lambda: stylometry("PassageSvm")),
    "fasttext": FastText(),
    "fasttext-tuned": FastText(wordNgrams=2, minn=3, maxn=6, epoch=10, lr=0.5, dim=50),
    "vowpal": VowpalWabbit(),
}


def line(text: str) -> str:
    return text.replace("\n", " ") + "\n"


def votes(predictions: list[str]) -> Scores:
    """Scores for a peer that gives no probabilities."""
    labels, chosen = np.unique(predictions, return_inverse=True)
    return Scores(labels.tolist(), np.eye(len(labels))[chosen], False)


def read_columns(path: Path, *names: str) -> list[list[str]]:
    csv.field_size_limit(1 << 30)
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.reader(file)
        header = next(rows)
        columns: list[tuple[int, list[str]]] = [
            (header.index(name), []) for name in names
        ]
        for row in rows:
            for index, column in columns:
                column.append(row[index])
    return [column for _, column in columns]


def evaluate(
    scores: Scores, truth: list[str], groups: list[str] | None = None
) -> dict[str, float]:
    """Figures under the keys of `bayt evaluate --json`. A group's rows add their scores."""
    values, actual = scores.values, np.array(truth)
    if groups is not None:
        _, first, group = np.unique(groups, return_index=True, return_inverse=True)
        values, actual = np.zeros((len(first), len(scores.labels))), actual[first]
        np.add.at(values, group, scores.values)
    right = np.array(scores.labels)[values.argmax(axis=1)] == actual
    figures = {
        "rows": len(right),
        "correct": int(right.sum()),
        "accuracy": float(right.mean()),
    }
    if scores.are_log_probabilities:
        confidence = 1 / np.exp(values - values.max(axis=1, keepdims=True)).sum(axis=1)
        gaps, _ = np.histogram(
            confidence, CALIBRATION_BINS, (0, 1), weights=right - confidence
        )
        figures["calibration_error"] = float(np.abs(gaps).sum() / len(right))
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("command", choices=["train", "predict", "evaluate"])
    parser.add_argument("model", type=Path, nargs="?")
    parser.add_argument("data", type=Path)
    parser.add_argument("-o", "--output", type=Path)
    parser.add_argument("--by")
    args = parser.parse_args()
    peer = PEERS[args.peer]
    if args.command == "train":
        texts, labels = read_columns(args.data, "text", "label")
        peer.train(texts, labels, args.output)
    elif args.command == "predict":
        [texts] = read_columns(args.data, "text")
        with args.output.open("w", encoding="utf-8", newline="") as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(["id", "label"])
            writer.writerows(enumerate(peer.predict(args.model, texts), 1))
    else:
        texts, labels = read_columns(args.data, "text", "label")
        groups = read_columns(args.data, args.by)[0] if args.by else None
        print(json.dumps(evaluate(peer.score(args.model, texts), labels, groups)))


if __name__ == "__main__":
    main()
