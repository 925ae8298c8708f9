"""A fast, self-tuning text classifier and authorship tool, as a scikit-learn estimator.

>>> import bayt
>>> texts = ["win a free prize", "free cash now", "lunch at noon?", "see you at lunch"]
>>> model = bayt.Classifier().fit(texts, ["spam", "spam", "ham", "ham"])
>>> model.predict(["claim your free prize"]).tolist()
['spam']
"""

from ._classifier import Classifier
from ._cluster import Clustering, cluster
from ._native import NONE
from ._native import VERSION as __version__
from ._results import Explanation, Scan, Stretch, Verdict

load = Classifier.load

__all__ = [
    "NONE",
    "Classifier",
    "Clustering",
    "Explanation",
    "Scan",
    "Stretch",
    "Verdict",
    "__version__",
    "cluster",
    "load",
]
