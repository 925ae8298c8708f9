"""`bayt.cluster`, and SciPy's reading of what it returns."""

import bayt
import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import squareform

TEXTS = [
    "Bring wine, for the rose is in the garden.",
    "A king must be patient; a king must be just.",
    "The rose is in bloom, so bring the wine.",
    "Be just and be patient, as a king must.",
    "The wine is in the garden, and so is the rose.",
]


@pytest.mark.parametrize("distance", ["bayt", "cosine-delta", "burrows-delta"])
def test_the_tree_is_scipys_for_the_distances(distance):
    found = bayt.cluster(TEXTS, distance=distance, clusters=2)
    assert (found.clusters == found.clusters[0]).tolist() == [1, 0, 1, 0, 1]
    expected = linkage(squareform(found.distances), "ward")
    np.testing.assert_allclose(cophenet(found.linkage), cophenet(expected))
    others = found.distances + np.diag([np.inf] * len(TEXTS))
    assert found.nearest.tolist() == others.argmin(axis=1).tolist()


def test_labels_are_compared_and_a_notebook_draws_the_names_as_text():
    ids = ["<b>", "b", "c", "d", "e"]
    found = bayt.cluster(TEXTS, [None, 2, 1, 2, 1], ids=ids, stop_words=["KING"])
    assert found.agreement["strays"] == [{"id": "<b>", "among": "1"}]
    assert "king" not in found.markers[found.clusters[1]]
    assert "must" in found.markers[found.clusters[1]]
    assert found._repr_html_().count("<svg") == 2
    assert "<b>" not in found._repr_html_()


@pytest.mark.parametrize(
    ("texts", "options", "message"),
    [
        (TEXTS[:1], {}, "at least 2 texts"),
        ([*TEXTS, " "], {}, "text 5 has no words"),
        (TEXTS, {"labels": ["a"]}, "1 labels for 5 texts"),
        (TEXTS, {"clusters": 0}, "clusters must be"),
        (TEXTS, {"distance": "far"}, "must be one of"),
        (TEXTS, {"evidence": "all"}, "evidence must be one of"),
    ],
)
def test_bad_input_is_a_value_error(texts, options, message):
    with pytest.raises(ValueError, match=message):
        bayt.cluster(texts, **options)
