"""From the estimator's parameters to the plain values that the native layer takes."""

from collections.abc import Callable, Collection, Mapping
from operator import index
from typing import Any

from joblib import effective_n_jobs

from . import _columns

# How to convert a value, and what to say that it must be.
_Form = tuple[Callable[[Any], Any], str]


def settings(parameters: Mapping[str, Any], classes: Collection[Any]) -> dict[str, Any]:
    """Each setting in its one form, or None for the preset's own. Only their types are checked."""
    plain = _convert(parameters, _FORMS)
    if isinstance(shares := plain["priors"], list):
        if len(shares) != len(classes):
            raise ValueError(
                f"priors has {len(shares)} shares for {len(classes)} classes"
            )
        plain["priors"] = dict(zip(map(_columns.name, classes), shares, strict=True))
    return plain


def clustering(options: Mapping[str, Any]) -> dict[str, Any]:
    """The same for the options of `cluster`."""
    return _convert(options, _CLUSTERING_FORMS)


def threads(n_jobs: int | None) -> int:
    """How many threads to use, or 0 for one on each core."""
    return 0 if n_jobs is None else int(effective_n_jobs(n_jobs))


def _convert(
    parameters: Mapping[str, Any], forms: Mapping[str, _Form]
) -> dict[str, Any]:
    plain = {}
    for name, (convert, expected) in forms.items():
        value = parameters[name]
        try:
            plain[name] = None if value is None and name != "preset" else convert(value)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{name} must be {expected}, not {value!r}") from error
    return plain


def _string(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _count(value: Any) -> int:
    if not 0 < index(value) < 2**63:
        raise ValueError
    return index(value)


def _lengths(value: Any) -> tuple[int, int]:
    least, most = value if isinstance(value, tuple | list) else (value, value)
    return _count(least), _count(most)


def _words(value: Any) -> list[str]:
    if isinstance(value, str):
        raise TypeError
    return [word for line in value for word in _string(line).split()]


def _priors(value: Any) -> str | dict[str, float] | list[float]:
    if isinstance(value, str):
        return value
    if not hasattr(value, "keys"):
        value = list(value)
        if not any(isinstance(share, tuple | list) for share in value):
            return list(map(float, value))
    return {_columns.name(label): float(share) for label, share in dict(value).items()}


_LENGTHS = (_lengths, "a length, or a pair of them such as (1, 2)")
_FORMS: dict[str, _Form] = {
    "preset": (_string, "a string"),
    "alpha": (float, "a number"),
    "max_features": (_count, "a positive whole number"),
    "priors": (
        _priors,
        "'fitted', 'uniform', or a dict or sequence of each label's share",
    ),
    "variant": (_string, "a string"),
    "count": (_string, "a string"),
    "word_ngrams": _LENGTHS,
    "char_ngrams": _LENGTHS,
    "evidence": (_string, "a string"),
    "stop_words": (_words, "a list of words"),
    "min_count": (_count, "a positive whole number"),
}
_CLUSTERING_FORMS: dict[str, _Form] = {
    "clusters": (_count, "a positive whole number"),
    "distance": (_string, "a string"),
    "words": (_count, "a positive whole number"),
    "evidence": _FORMS["evidence"],
    "stop_words": _FORMS["stop_words"],
}
