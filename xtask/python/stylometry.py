"""The benchmark's peers for long texts, as scikit-learn estimators. Each training text is a work."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.preprocessing import StandardScaler, normalize
from sklearn.svm import LinearSVC


class CosineDelta:
    """The nearest author's centroid, by the cosine of z-scored shares of the commonest words."""

    WORDS = 2000

    def fit(self, texts: list[str], labels: list[str]) -> Self:
        self.words = CountVectorizer(token_pattern=r"\w+", max_features=self.WORDS)
        shares = normalize(self.words.fit_transform(texts), "l1").toarray()
        self.scaler = StandardScaler()
        works = self.scaler.fit_transform(shares)
        self.labels, authors = np.unique(labels, return_inverse=True)
        centroids = [works[authors == a].mean(axis=0) for a in range(len(self.labels))]
        self.centroids = normalize(centroids)
        return self

    def predict(self, texts: list[str]) -> NDArray[np.str_]:
        shares = normalize(self.words.transform(texts), "l1").toarray()
        nearest = (self.scaler.transform(shares) @ self.centroids.T).argmax(axis=1)
        labels: NDArray[np.str_] = self.labels[nearest]
        return labels


class PassageSvm:
    """A linear SVM on passages. A text gets the label with the best sum over its passages."""

    WORDS = 250
    PASSAGES_A_WORK = 200
    # Rarer features are mostly names and subjects.
    LEAST_SHARE_OF_WORKS = 0.2

    def fit(self, texts: list[str], labels: list[str]) -> Self:
        passages, works = self.cut(texts, self.PASSAGES_A_WORK)
        self.words = CountVectorizer(
            token_pattern=r"\w+|[^\w\s]", ngram_range=(1, 2), binary=True
        )
        counts = self.words.fit_transform(passages)
        n_works = sum(counts[works == w].getnnz(axis=0) > 0 for w in range(len(texts)))
        kept = np.flatnonzero(n_works >= self.LEAST_SHARE_OF_WORKS * len(texts))
        self.words = CountVectorizer(**self.words.get_params()).set_params(
            vocabulary=self.words.get_feature_names_out()[kept]
        )
        self.idf = TfidfTransformer()
        self.svm = LinearSVC(class_weight="balanced", random_state=0)
        self.svm.fit(self.idf.fit_transform(counts[:, kept]), np.take(labels, works))
        return self

    def predict(self, texts: list[str]) -> NDArray[np.str_]:
        passages, works = self.cut(texts)
        features = self.idf.transform(self.words.transform(passages))
        margins = self.svm.decision_function(features)
        if margins.ndim == 1:
            margins = np.column_stack([-margins, margins])
        sums = np.zeros((len(texts), margins.shape[1]))
        np.add.at(sums, works, margins)
        labels: NDArray[np.str_] = self.svm.classes_[sums.argmax(axis=1)]
        return labels

    def cut(
        self, texts: Sequence[str], limit: int | None = None
    ) -> tuple[list[str], NDArray[np.intp]]:
        """Passages, at most `limit` spread evenly through each text, and the text of each."""
        passages, works = [], []
        for work, text in enumerate(texts):
            words = text.split()
            n = max(1, round(len(words) / self.WORDS))
            for i in np.linspace(0, n, min(n, limit or n), endpoint=False, dtype=int):
                start, end = i * len(words) // n, (i + 1) * len(words) // n
                passages.append(" ".join(words[start:end]))
                works.append(work)
        return passages, np.array(works)
