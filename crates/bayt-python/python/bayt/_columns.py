"""From whatever holds a column in Python to a column of strings, and labels to their names."""

from collections.abc import Hashable, Iterable, Mapping, Set
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import Column


def texts(values: Any, threads: int = 1) -> Column:
    """The texts, which are not copied if Arrow holds them."""
    cells = _cells(values, "texts")
    return cells if isinstance(cells, Column) else Column(cells, "texts", threads)


def source(values: Any) -> Column | list[Any]:
    """The texts, for a method that takes a long list a step at a time."""
    return _cells(values, "texts")


def labels(values: Any) -> tuple[Column, NDArray[Any]]:
    """The name of each row's label, and the different labels in scikit-learn's order."""
    cells = _cells(values, "labels")
    if isinstance(cells, list) and cells and type(cells[0]) is str:
        # Strings are their own names. If any cell is no string, the slower way says what it is.
        cells = Column.from_names(cells, "labels") or cells
    if isinstance(cells, Column):
        return cells, classes(cells.distinct())
    names = _names(cells, "labels")
    for label, label_name in names.items():
        if label_name is None:
            row = next(row for row, cell in enumerate(cells) if names[cell] is None)
            raise ValueError(f"row {row} of the labels is missing (None or NaN)")
        if not isinstance(label, str) and not _is_whole(label):
            raise ValueError(
                f"Unknown label type: labels must be strings, whole numbers or booleans, "
                f"and {label!r} is continuous or of another kind"
            )
    found = classes(names)
    if isinstance(dtype := getattr(values, "dtype", None), np.dtype):
        found = found.astype(dtype) if dtype.kind in "iuf" else found
    return Column(list(map(names.get, cells)), "labels"), found


def groups(values: Any, what: str = "groups") -> tuple[Column, list[Any] | None]:
    """The name of each row's group, empty if it has none, and the groups unless they are names."""
    cells = _cells(values, what)
    if isinstance(cells, Column):
        return cells, None
    names = _names(cells, what)
    return Column([names[cell] or "" for cell in cells], what), cells


def classes(distinct: Iterable[Any]) -> NDArray[Any]:
    """Labels in the order of `numpy.unique`. Strings stay Python's own."""
    distinct = list(distinct)
    strings = {isinstance(label, str) for label in distinct}
    if len(strings) > 1:
        raise ValueError("the labels mix strings and numbers")
    distinct.sort()
    if True in strings:
        return np.array(distinct, dtype=object)
    # NumPy would round a list with whole numbers on both sides of 2**63 to floats.
    if any(isinstance(label, Integral) and int(label) >= 2**63 for label in distinct):
        exact = list(map(int, distinct))
        fits = exact[0] >= 0 and exact[-1] < 2**64
        return np.array(exact, dtype=np.uint64 if fits else object)
    return np.array(distinct)


def name(value: Any) -> str:
    """What a model file calls this value: its usual spelling in a table."""
    if _is_whole(value) and not isinstance(value, bool | np.bool_):
        return str(int(value))
    return value if isinstance(value, str) else str(value)


def places(names: list[str], classes: NDArray[Any]) -> list[int]:
    """Where the labels with these names stand in `classes`."""
    # Other tools spell booleans as true or TRUE.
    spelled = map(str.title, names) if classes.dtype == bool else names
    place = {name(label): at for at, label in enumerate(classes)}
    found = [place[label] for label in spelled if label in place]
    if len(set(found)) < len(names):
        raise ValueError(f"the model's labels {names} are not {classes.tolist()}")
    return found


def from_names(names: list[str]) -> list[Any]:
    """The booleans or whole numbers that have these names, or else the names themselves."""
    if sorted(map(str.lower, names)) == ["false", "true"]:
        return [name.lower() == "true" for name in names]
    try:
        numbers = list(map(int, names))
    except ValueError:
        return names
    return numbers if list(map(name, numbers)) == names else names


def _cells(values: Any, what: str) -> Column | list[Any]:
    """A column that borrows Arrow's strings or, failing that, a list."""
    if type(values) is list:
        return values
    if isinstance(values, str | bytes):
        raise ValueError(
            f"the {what} must be a list or a column, not one string; put it in a list"
        )
    if hasattr(values, "__array__") and not hasattr(values, "__len__"):
        values = np.asarray(values)
    iterable = isinstance(values, Iterable) or _is_arrow(values)
    if isinstance(values, Mapping | Set) or not iterable:
        raise ValueError(
            f"the {what} must be a list or a column, not {type(values).__name__}"
        )
    shape = getattr(values, "shape", None)
    if shape is not None and len(shape) != 1:
        if shape[1:] != (1,) or not hasattr(values, "__array__"):
            raise ValueError(
                f"the {what} must be one column, not an array of shape {shape}"
                + "; bayt takes raw text, with no vectorizer" * (what == "texts")
            )
        values = np.asarray(values)[:, 0]
    # Any pandas column offers itself as Arrow, but most would need pyarrow and a copy for it.
    if hasattr(values, "array") and hasattr(values, "dtype"):
        if not getattr(values.dtype, "storage", "").startswith("pyarrow"):
            return list(values.tolist())
        values = values.array.__arrow_array__()
    if _is_arrow(values) and (column := Column.from_arrow(values, what)):
        return column
    for method in ["to_pylist", "tolist", "to_list"]:
        if hasattr(values, method):
            return list(getattr(values, method)())
    return list(values)


def _is_arrow(values: Any) -> bool:
    return hasattr(values, "__arrow_c_stream__") or hasattr(values, "__arrow_c_array__")


def _names(cells: list[Any], what: str) -> dict[Hashable, str | None]:
    """The name of each different cell, or None for a missing one."""
    try:
        distinct = dict.fromkeys(cells)
    except TypeError as error:
        raise ValueError(f"the {what} must be one value for each text") from error
    return {cell: None if _is_missing(cell) else name(cell) for cell in distinct}


def _is_missing(value: Any) -> bool:
    # NaN and NaT differ from themselves, and pandas' NA answers with itself.
    same = value == value
    return value is None or not isinstance(same, bool | np.bool_) or not same


def _is_whole(value: Any) -> bool:
    if isinstance(value, Integral | np.bool_):
        return True
    return isinstance(value, Real) and float(value).is_integer()
