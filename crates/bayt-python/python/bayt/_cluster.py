"""Which texts go together."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _columns, _native, _settings


@dataclass(frozen=True, eq=False, repr=False)
class Clustering:
    """Which texts go together. It prints as a table, and a notebook draws its tree and map.

    Arrays are in the order of the texts.
    """

    clusters: NDArray[np.intp]
    """Each text's cluster, counted from 1 down the tree."""
    n_clusters: int
    """How many clusters there are."""
    structure: str
    """Whether the texts fall into groups: "found", "absent", or "unknown" if they are too few."""
    nearest: NDArray[np.intp]
    """The place of each text's nearest neighbour."""
    distances: NDArray[np.float32]
    """The distance between every two texts."""
    linkage: NDArray[np.float64]
    """The tree, as `scipy.cluster.hierarchy.linkage` gives it."""
    support: NDArray[np.float64] | None
    """How often each row of `linkage` survives resampling the features, for up to 500 texts."""
    map: NDArray[np.float64]
    """Each text's place in two dimensions."""
    markers: dict[int, list[str]]
    """The words that mark each cluster."""
    agreement: dict[str, Any] | None
    """How well the clusters agree with the labels, as in `bayt cluster --json`."""
    newick: str
    """The tree in Newick's notation."""
    text: str
    """The report that `bayt cluster` prints."""
    html: str
    """The tree and the map, as a fragment of a web page."""
    page: str
    """The whole page that `bayt cluster --html` writes."""

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


def cluster(
    texts: Any,
    labels: Any = None,
    *,
    ids: Iterable[Any] | None = None,
    clusters: int | None = None,
    distance: str = "bayt",
    words: int | None = None,
    evidence: str | None = None,
    stop_words: Iterable[str] | None = None,
    n_jobs: int | None = None,
) -> Clustering:
    """Finds which texts go together. The options are those of `bayt cluster`.

    `labels`, of which any may be missing, colour the charts and are compared with the clusters,
    but never change them. `ids` name the texts, which are otherwise counted from 0.
    """
    options = {
        "clusters": clusters,
        "distance": distance,
        "words": words,
        "evidence": evidence,
        "stop_words": stop_words,
    }
    found = _native.cluster(
        _settings.clustering(options),
        _columns.texts(texts),
        [] if ids is None else list(map(_columns.name, ids)),
        None if labels is None else _columns.groups(labels, "labels")[0],
        _settings.threads(n_jobs),
    )
    summary, n = json.loads(found["json"]), len(found["nearest"])
    return Clustering(
        clusters=np.array([text["cluster"] for text in summary["texts"]], np.intp),
        n_clusters=summary["clusters"],
        structure=summary["structure"],
        nearest=np.array(found["nearest"], np.intp),
        distances=np.frombuffer(found["distances"], np.float32).reshape(n, n),
        linkage=np.array(found["linkage"]),
        support=None if found["support"] is None else np.array(found["support"]),
        map=np.array(found["map"]),
        markers=dict(enumerate(found["markers"], 1)),
        agreement=summary["agreement"],
        **{name: found[name] for name in ["newick", "text", "html", "page"]},
    )
