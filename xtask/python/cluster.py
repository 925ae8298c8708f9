"""The peer of `bayt cluster`: Cosine Delta by scikit-learn, and Ward's tree by SciPy.

Usage: cluster.py TEXTS.csv TABLE.csv

It writes the table, with as many clusters as there are labels, and prints their agreement as JSON.
"""

import json
import sys
from csv import field_size_limit
from pathlib import Path

import numpy as np
from prepare import read, write
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist, squareform
from scipy.stats import zscore
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

WORDS = 2000


def main(data: Path, table: Path) -> None:
    field_size_limit(1 << 30)
    ids, texts, labels = zip(*read(data, "id", "text", "label"), strict=True)
    words = CountVectorizer(token_pattern=r"\w+", max_features=WORDS)
    shares = normalize(words.fit_transform(texts), "l1").toarray()
    distances = pdist(zscore(shares, ddof=1), "cosine")
    clusters = fcluster(linkage(distances, "ward"), len(set(labels)), "maxclust")
    others = squareform(distances) + np.diag([np.inf] * len(ids))
    nearest = others.argmin(axis=1)
    rows = zip(ids, clusters, np.take(ids, nearest), others.min(axis=1), strict=True)
    write(table, "id,cluster,nearest,distance", rows)
    agreement = {
        "nearest_same_label": np.mean(np.take(labels, nearest) == labels),
        "adjusted_rand_index_at_labels": adjusted_rand_score(labels, clusters),
    }
    print(json.dumps({"agreement": agreement}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
