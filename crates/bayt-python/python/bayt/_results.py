"""What a classifier returns beside arrays."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Verdict(NamedTuple):
    """The verdict on all the texts of one group."""

    label: Any
    """The most probable label."""
    probability: float
    """That label's probability."""
    probabilities: NDArray[np.float64]
    """Every label's probability, in the order of `classes_`."""
    typicality: float | None
    """How typical the group is of its label, if the model measures that."""


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """Why a text gets its label. It prints as a table, and a notebook colours its words.

    `base + contributions.sum(axis=0)` is each label's score, and the softmax of the scores is
    the probabilities. Columns are in the order of `classes_`.
    """

    label: Any
    """The most probable label."""
    probability: float
    """That label's probability."""
    typicality: float | None
    """How typical the text is of that label, if the model measures that."""
    log_likelihood_ratio: float | None
    """The natural logarithm of the best candidate's likelihood over the other authors'."""
    nearest_other: str | None
    """The other author whom the text is most like, if the model tells them apart."""
    words: list[str]
    """The words as they were typed, in order."""
    contributions: NDArray[np.float64]
    """What each word (a row) adds to each label's score (a column)."""
    base: NDArray[np.float64]
    """The part of each score that no word owns, such as the prior."""
    typography: dict[str, NDArray[np.float64]]
    """What each pattern of typography adds to the base, if that is evidence."""
    text: str
    """The report that `bayt explain` prints."""
    html: str
    """The report as a fragment of a web page."""

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


class Stretch(NamedTuple):
    """A run of words with one label."""

    start: int
    """The place of its first word in `text.split()`."""
    end: int
    """The place of the word after its last."""
    line: int
    """The line on which it begins, counted from 1."""
    label: Any
    """Its label."""
    probability: float
    """That label's probability."""
    text: str
    """The stretch itself."""


class Scan(list[Stretch]):
    """The stretches that cover a text, in order. A notebook draws them."""

    html: str = ""
    """The chart and the coloured text, as a fragment of a web page."""

    def _repr_html_(self) -> str:
        return self.html
