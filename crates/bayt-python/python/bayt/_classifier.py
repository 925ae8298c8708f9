"""The estimator."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.metrics import accuracy_score

from . import _columns, _native
from ._results import Explanation, Scan, Stretch, Verdict
from ._settings import settings, threads

if TYPE_CHECKING:
    from typing_extensions import Self

Column: TypeAlias = Iterable[Any]
Floats: TypeAlias = NDArray[np.float64]
Method = TypeVar("Method", bound=Callable[..., Any])


def _classic_only(method: Method) -> Method:
    """Hides a method from other presets. scikit-learn's `available_if` would not say why."""

    class Hidden:
        def __get__(self, model: Classifier | None, owner: type | None = None) -> Any:
            if model is not None and model.preset != "classic":
                raise AttributeError(
                    f"{method.__name__} needs Classifier(preset='classic'); with "
                    f"preset={model.preset!r}, call fit on all the rows, old and new"
                )
            return method.__get__(model, owner)

    return cast(Method, Hidden())


class Classifier(ClassifierMixin, BaseEstimator):
    """A text classifier that takes raw texts, in place of a vectorizer and a model.

    Texts, labels and groups may each be a list, a NumPy array, or a pandas, polars or Arrow
    column. The parameters are the options of `bayt train`, and None leaves one to the preset.

    Parameters
    ----------
    preset : {"auto", "classic", "style"}
        "auto" tunes and calibrates itself, "classic" is textbook Naive Bayes, and "style"
        uses only the commonest words.
    alpha : float
        Smoothing: the count added to every feature.
    max_features : int
        Keep at most this many features.
    priors : {"fitted", "uniform"}, dict or sequence
        How likely each label is before the text is read. The labels that a dict does not name
        share what is left. A sequence is in the order of `classes_`.
    evidence : {"words", "punctuation", "typography"}
        What counts. Each includes those before it, and the default is "punctuation".
    stop_words : list of str
        Words to leave out. "classic" matches them exactly, and the others however they are typed.
    variant : {"multinomial", "bernoulli", "complement"}
        The likelihood. This and the next four are only for "classic".
    count : {"mixed", "occurrences", "presence"}
        How a feature counts when a text repeats it. "mixed" is every time in training, and
        once in prediction.
    word_ngrams, char_ngrams : int or (int, int)
        The least and greatest length of runs of words and of characters. With neither, the
        features are single words.
    min_count : int
        Drop features counted fewer times than this.
    n_jobs : int
        The number of threads. None is one for each core. It changes no result.

    Attributes
    ----------
    classes_ : ndarray
        The labels, sorted.
    expected_accuracy_ : float or None
        The accuracy that a self-tuned model expects on new groups.
    others_ : dict or None
        How well held-out strangers were told from the candidates, if it was fitted with `others`.
    """

    __metadata_request__fit = {
        "groups": True,
        "others": True,
        "other_labels": True,
        "other_groups": True,
    }

    def __init__(
        self,
        preset: Literal["auto", "classic", "style"] = "auto",
        *,
        alpha: float | None = None,
        max_features: int | None = None,
        priors: Literal["fitted", "uniform"]
        | Mapping[Any, float]
        | Iterable[float]
        | None = None,
        variant: Literal["multinomial", "bernoulli", "complement"] | None = None,
        count: Literal["mixed", "occurrences", "presence"] | None = None,
        word_ngrams: int | tuple[int, int] | None = None,
        char_ngrams: int | tuple[int, int] | None = None,
        evidence: Literal["words", "punctuation", "typography"] | None = None,
        stop_words: Iterable[str] | None = None,
        min_count: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.preset = preset
        self.alpha = alpha
        self.max_features = max_features
        self.priors = priors
        self.variant = variant
        self.count = count
        self.word_ngrams = word_ngrams
        self.char_ngrams = char_ngrams
        self.evidence = evidence
        self.stop_words = stop_words
        self.min_count = min_count
        self.n_jobs = n_jobs

    def fit(
        self,
        X: Column,
        y: Column,
        groups: Column | None = None,
        *,
        others: Column | None = None,
        other_labels: Column | None = None,
        other_groups: Column | None = None,
    ) -> Self:
        """Learns from the texts `X` and their labels `y`.

        Rows that share one of `groups`, such as a poem or a book, are held out together in
        tuning, so that the model learns what carries over to new ones. A row whose group is
        missing stands alone.

        With `others`, which are texts by people who are no candidates, the model has the further
        class "(none)", and one candidate is enough. `other_labels` are their authors and
        `other_groups` their works. Without labels, each work is its own author.
        """

        def names(column: Column | None, what: str) -> _native.Column | None:
            return None if column is None else _columns.groups(column, what)[0]

        labels, classes = _columns.labels(y)
        authors = names(other_labels, "other_labels")
        works = names(other_groups, "other_groups")
        if others is not None:
            if classes.dtype != object:
                raise ValueError(
                    "with others, the labels must be strings, as (none) is"
                )
            classes = _columns.classes({*classes, _native.NONE})
        elif authors is not None or works is not None:
            raise ValueError("other_labels and other_groups need others")
        model = _native.Model.fit(
            settings(vars(self), classes),
            _columns.source(X),
            labels,
            names(groups, "groups"),
            None if others is None else (self._texts(others), authors, works),
            threads(self.n_jobs),
        )
        for warning in model.warnings():
            warnings.warn(warning, stacklevel=2)
        return self._adopt(model, classes)

    @_classic_only
    def partial_fit(self, X: Column, y: Column, classes: Column | None = None) -> Self:
        """Adds rows to a "classic" model, with exactly the result of one `fit` on them all.

        New labels may come at any time. `classes` gives those yet to come their columns now.
        A model that `min_count` or `max_features` has pruned cannot be added to.
        """
        labels, found = _columns.labels(y)
        earlier = vars(self).get("_model")
        known = [] if earlier is None else [self.classes_]
        if classes is not None:
            known.append(_columns.labels(classes)[1])
            if others := set(found.tolist()) - set(known[-1].tolist()):
                raise ValueError(f"the labels {others} are not among the classes")
        union = _columns.classes({label for some in [*known, found] for label in some})
        model = _native.Model.add(
            settings(vars(self), union),
            _columns.source(X),
            labels,
            earlier,
            threads(self.n_jobs),
        )
        return self._adopt(model, union)

    def predict(self, X: Column) -> NDArray[Any]:
        """Each text's most probable label. A tie goes to the first in `classes_`."""
        best = self._fitted().predict(
            _columns.source(X), self._places, threads(self.n_jobs)
        )
        return self.classes_[np.frombuffer(best, np.int64)]

    def predict_proba(self, X: Column) -> Floats:
        """A row of probabilities for each text, with a column for each of `classes_`."""
        return self._probabilities(X, log=False)

    def predict_log_proba(self, X: Column) -> Floats:
        """The logarithms of `predict_proba`, which stay exact where that rounds to 0."""
        return self._probabilities(X, log=True)

    def score(self, X: Column, y: Column, sample_weight: Column | None = None) -> float:
        """The accuracy. With others, a label that is no candidate counts as "(none)"."""
        guesses = self.predict(X)
        if self.others_ is not None:
            known, labels = set(self.classes_), np.asarray(y, dtype=object).ravel()
            y = [label if label in known else _native.NONE for label in labels]
        return float(accuracy_score(y, guesses, sample_weight=sample_weight))

    def predict_groups(self, X: Column, groups: Column) -> dict[Any, Verdict]:
        """One verdict on all the texts of each group, such as a poem, in the order met."""
        names, keys = _columns.groups(groups)
        found, rows = self._fitted().by_group(
            self._texts(X), names, threads(self.n_jobs)
        )
        probabilities = self._by_class(rows, 0.0)
        labels = self.classes_.tolist()
        return {
            name if keys is None else keys[first_row]: Verdict(
                labels[row.argmax()], float(row.max()), row, typicality
            )
            for (name, first_row, typicality), row in zip(
                found, probabilities, strict=True
            )
        }

    def typicality(self, X: Column) -> Floats:
        """How typical each text is of the label that it gets, from 0 to 1.

        About one in twenty of that label's own texts falls below 0.05, and most strangers do.
        A "classic" model does not measure it.
        """
        values = self._fitted().typicality(_columns.source(X), threads(self.n_jobs))
        return np.frombuffer(values)

    def explain(self, text: str, against: Any = None) -> Explanation:
        """The verdict on one text, and each word's part in it.

        Its report weighs the evidence against the label `against`, or else the runner-up.
        """
        rival = None if against is None else _columns.name(against)
        why = self._fitted().explain(text, rival, threads(self.n_jobs))
        return Explanation(
            label=self._label(why["label"]),
            probability=why["probability"],
            typicality=why["typicality"],
            log_likelihood_ratio=why["log_likelihood_ratio"],
            nearest_other=why["nearest_other"],
            words=why["words"],
            contributions=self._by_class(why["contributions"], 0.0),
            base=self._by_class(why["base"], -np.inf)[0],
            typography=dict(
                zip(
                    why["patterns"], self._by_class(why["typography"], 0.0), strict=True
                )
            ),
            text=why["text"],
            html=why["html"],
        )

    def scan(self, text: str) -> Scan:
        """Divides one long text into stretches by label, to find where its author changes."""
        stretches, html = self._fitted().scan(text, threads(self.n_jobs))
        scan = Scan(
            Stretch(start, end, line, self._label(label), probability, part)
            for start, end, line, label, probability, part in stretches
        )
        scan.html = html
        return scan

    def telling_words(self, top: int = 10) -> dict[Any, list[str]]:
        """The words that most mark each label, best first."""
        words = self._fitted().telling_words(top)
        return {self._label(label): best for label, best in enumerate(words)}

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes the file that the `bayt` command reads, whole or not at all.

        Without `force`, it replaces only an empty file or a model, and raises `FileExistsError`
        for any other.
        """
        self._fitted().save(path, force)

    @classmethod
    def load(
        cls,
        path: str | os.PathLike[str],
        label_type: Callable[[str], Any] | None = None,
    ) -> Self:
        """Reads a file from `save` or `bayt train`, with the parameters that it was made with.

        A file holds its labels as text. If all are whole numbers or all are booleans they
        come back as such, as they would from a table; `label_type=str` keeps them text.
        """
        model = _native.Model.load(path)
        names = model.labels()
        labels = (
            list(map(label_type, names)) if label_type else _columns.from_names(names)
        )
        return cls(**model.settings())._adopt(model, _columns.classes(labels))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.one_d_array = tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    def _adopt(self, model: _native.Model, classes: NDArray[Any]) -> Self:
        places = _columns.places(model.labels(), classes)
        self._model, self.classes_ = model, classes
        # Where each of the model's labels stands in `classes_`, unless they are the same list.
        self._places = None if places == list(range(len(classes))) else places
        self.expected_accuracy_ = model.expected_accuracy()
        found = model.others()
        self.others_ = json.loads(found)["others"] if found else None
        return self

    def _fitted(self) -> _native.Model:
        # `check_is_fitted` would take longer than predicting a line.
        if "_model" not in vars(self):
            raise NotFittedError("this Classifier is not fitted yet; call fit first")
        return self._model

    def _texts(self, X: Column) -> _native.Column:
        return _columns.texts(X, threads(self.n_jobs))

    def _probabilities(self, X: Column, log: bool) -> Floats:
        rows = self._fitted().probabilities(
            _columns.source(X), log, threads(self.n_jobs)
        )
        return self._by_class(rows, -np.inf if log else 0.0)

    def _label(self, at: int) -> Any:
        return self.classes_.item(at if self._places is None else self._places[at])

    def _by_class(self, rows: bytearray, absent: float) -> Floats:
        """Rows over the model's labels, as rows over `classes_`."""
        values = np.frombuffer(rows).reshape(-1, len(self._places or self.classes_))
        if self._places is None:
            return values
        matrix = np.full((len(values), len(self.classes_)), absent)
        matrix[:, self._places] = values
        return matrix
