"""Writes reference.json: made-up texts, and what SciPy and scikit-learn make of them.

pip install numpy scipy scikit-learn && python reference.py
"""

import json
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform
from scipy.stats import zscore
from sklearn.metrics import adjusted_rand_score

random = np.random.default_rng(7)
words = [a + b for a in "bdfgklmnprst" for b in "aeiou"]
habits = random.gamma(6, size=(3, len(words))) / np.arange(1, len(words) + 1)
authors = [0, 1, 2] * 4 + [0]
texts = [
    " ".join(
        random.choice(
            words, random.integers(150, 400), p=habits[author] / habits[author].sum()
        )
    )
    for author in authors
]

# The list ends where there is no tie, as programs break those differently.
ranked = Counter(" ".join(texts).split()).most_common()
n_words = next(n for n in range(30, len(ranked)) if ranked[n - 1][1] > ranked[n][1])
shares = [
    [text.split().count(word) / len(text.split()) for word, _ in ranked[:n_words]]
    for text in texts
]
scores = zscore(shares, ddof=1)


def expected(distances: np.ndarray) -> dict[str, object]:
    tree = linkage(distances, "ward")
    return {
        "distances": squareform(distances).round(9).tolist(),
        "linkage": tree.round(9).tolist(),
        "rand_index_of_5": adjusted_rand_score(authors, fcluster(tree, 5, "maxclust")),
    }


reference = {
    "texts": texts,
    "labels": [str(author) for author in authors],
    "words": n_words,
    "cosine-delta": expected(pdist(scores, "cosine")),
    "burrows-delta": expected(pdist(scores, "cityblock") / n_words),
}
Path(__file__).with_name("reference.json").write_text(json.dumps(reference) + "\n")
