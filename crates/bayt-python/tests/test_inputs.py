"""Columns, labels and parameters as people have them."""

import sys
import tracemalloc

import bayt
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import VotingClassifier

COLUMNS = {
    "list": list,
    "tuple": tuple,
    "generator": iter,
    "numpy object": lambda cells: np.array(cells, dtype=object),
    "numpy column": lambda cells: np.array(cells, dtype=object)[:, None],
    "pandas": lambda cells: pd.Series(cells, index=range(len(cells), 0, -1)),
    "pandas object": lambda cells: pd.Series(cells, dtype=object),
    "pandas nullable": lambda cells: pd.Series(cells).convert_dtypes(),
    "pandas arrow": lambda cells: pd.Series(cells).convert_dtypes(
        dtype_backend="pyarrow"
    ),
    "pandas category": lambda cells: pd.Series(cells, dtype="category"),
    "pandas index": pd.Index,
    "pandas frame": lambda cells: pd.DataFrame({"cells": cells}),
    "polars": pl.Series,
    "polars slice": lambda cells: pl.Series(cells[-3:] + cells)[3:],
    "polars frame": lambda cells: pl.DataFrame({"cells": cells}),
    "arrow": pa.array,
    "arrow slice": lambda cells: pa.array(cells[-3:] + cells)[3:],
    "arrow dictionary": lambda cells: pa.array(cells).dictionary_encode(),
    "arrow chunks": lambda cells: pa.chunked_array(
        [(whole := pa.array(cells))[:2], whole[:0], whole[2:]]
    ),
}
each_column = pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)


def fit(texts, labels):
    return bayt.Classifier("classic").fit(texts, labels)


@each_column
def test_every_kind_of_column_is_the_same(column, verses, auto, saved):
    texts, labels, poems = (verses[name].tolist() for name in ["text", "label", "poem"])
    model = bayt.Classifier().fit(column(texts), column(labels), column(poems))
    assert saved(model) == saved(auto)
    assert_array_equal(model.predict_proba(column(texts)), auto.predict_proba(texts))
    assert list(model.predict_groups(texts, column(poems))) == list(
        dict.fromkeys(poems)
    )


def test_a_long_list_keeps_its_order_and_its_row_numbers():
    words = ["گل", "rose", "می"]
    model = fit(words, ["x", "y", "z"])
    rows = np.random.default_rng(0).integers(3, size=40_000)
    texts = [words[row] for row in rows]
    assert model.predict(texts).tolist() == ["xyz"[row] for row in rows]
    with pytest.raises(ValueError, match="row 40000 of the texts"):
        model.predict([*texts, None])

    labels = ["xyz"[row] for row in rows]
    whole, stepped = fit(pa.array(texts), labels), fit(texts, labels)
    assert np.array_equal(
        stepped.predict_proba(texts), whole.predict_proba(pa.array(texts))
    )
    with pytest.raises(ValueError, match="row 40000"):
        fit([*texts, "rose"], [*labels, " "])
    with pytest.raises(ValueError, match="40000 texts but 39999 labels"):
        fit(texts, labels[1:])


@each_column
def test_a_missing_cell_is_named(column, classic):
    whole, holed = ["a", "b", "c", "d"], ["a", "b", None, "d"]
    with pytest.raises(ValueError, match="row 2 of the texts"):
        fit(column(holed), whole)
    with pytest.raises(ValueError, match="row 2 of the texts"):
        classic.predict(column(holed))
    for labels in [holed, [1, 2, None, 4]]:
        with pytest.raises(ValueError, match="row 2 of the labels is missing"):
            fit(whole, column(labels))
    with pytest.raises(ValueError, match="row 2 has no group"):
        classic.predict_groups(whole, column(holed))


@pytest.mark.parametrize(
    "name", ["pandas", "pandas arrow", "pandas index", "polars", "arrow"]
)
def test_arrow_strings_are_not_copied(name, verses):
    texts = COLUMNS[name]([" ".join(verses.text)] * 20)
    bayt._columns.texts(texts)
    in_arrow = pa.total_allocated_bytes()
    tracemalloc.start()
    column = bayt._columns.texts(texts)
    _, in_python = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert in_python + pa.total_allocated_bytes() - in_arrow < 10_000
    del texts
    assert column.distinct() == [" ".join(verses.text)]


def test_arrow_strings_are_read_where_they_lie():
    ends, letters = np.array([0, 4], np.int32), bytearray(b"wine")
    buffers = [None, pa.py_buffer(ends), pa.py_buffer(letters)]
    column = bayt._columns.texts(pa.Array.from_buffers(pa.string(), 1, buffers))
    letters[0] = ord("v")
    assert column.distinct() == ["vine"]


def test_strings_of_every_width_are_read_as_python_spells_them():
    codes = [*range(0xD800), *range(0xE000, 0x10010)]
    strings = [f"{chr(code)} {chr(code // 2 % 0xD800)}" for code in codes]
    strings += [letter * n for letter in "aéی好😀" for n in [0, 1, 1024, 1025]]
    for threads in [1, 2]:
        assert set(bayt._columns.texts(strings, threads).distinct()) == set(strings)


def test_a_short_string_is_not_left_with_a_copy_of_itself(classic):
    text = " ".join(["می", "و", "گل"])
    size = sys.getsizeof(text)
    classic.predict([text])
    assert sys.getsizeof(text) == size


NOT_UTF8 = pa.array([b"fine", b"\xff\xfe"]).view(pa.string())


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        ("ab", ["x", "y"], "not one string"),
        (["a", "b"], "xy", "not one string"),
        (["a", "b"], None, "labels must be a list or a column"),
        ({"a", "b"}, ["x", "y"], "not set"),
        (["a", "b", "c"], ["x", "y"], "3 texts but 2 labels"),
        (["a", float("nan")], ["x", "y"], "row 1 of the texts is nan"),
        (["a", b"b"], ["x", "y"], "row 1 of the texts is b'b', not a string"),
        (["a", "\ud800"], ["x", "y"], "row 1 of the texts holds a lone surrogate"),
        (NOT_UTF8, ["x", "y"], "row 1 of the texts is not UTF-8"),
        (pd.DataFrame({"a": ["a", "b"], "b": ["c", "d"]}), ["x", "y"], "one column"),
        (np.eye(2), ["x", "y"], "no vectorizer"),
        (["a", "b"], [0.5, 1.5], "continuous"),
        (["a", "b"], [1, "x"], "mix strings and numbers"),
        (["a", "b"], ["x", 1], "mix strings and numbers"),
        (["a", "b"], [["x"], ["x", "y"]], "one value for each text"),
        (["a", "b"], ["x", " "], "row 1: the label is empty"),
        (["a", "b"], ["x", "x"], "at least two labels"),
        ([], [], "no rows"),
    ],
)
def test_bad_rows_are_refused(texts, labels, message):
    with pytest.raises(ValueError, match=message):
        fit(texts, labels)


def test_swapped_arguments_are_refused_but_long_labels_are_not(verses):
    for learn in [bayt.Classifier().fit, bayt.Classifier("classic").partial_fit]:
        with pytest.raises(ValueError, match="give the texts first"):
            learn(verses.label, verses.text)
    labels = [f"the answer to question {n}" for n in range(30)]
    assert fit([f"q{n}" for n in range(30)], labels).predict(["q7"]) == [labels[7]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"preset": "fast"}, "preset .*classic"),
        ({"alpha": -1}, "alpha"),
        ({"alpha": float("nan")}, "alpha"),
        ({"alpha": "some"}, "alpha must be a number"),
        ({"max_features": 0}, "max_features must be a positive"),
        ({"min_count": 2.5}, "min_count must be a positive"),
        ({"min_count": 1000}, "min_count"),
        ({"count": "all"}, "^count .*presence"),
        ({"word_ngrams": (2, 1)}, "word_ngrams"),
        ({"char_ngrams": "2-4"}, "char_ngrams must be a length"),
        ({"stop_words": "english"}, "stop_words must be a list"),
        ({"priors": {"x": 0.5, "z": 0.5}}, "priors"),
        ({"preset": "auto", "variant": "bernoulli"}, "variant .*classic"),
        ({"n_jobs": 0}, "n_jobs"),
    ],
)
def test_bad_parameters_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        bayt.Classifier("classic").set_params(**options).fit(["a", "b"], ["x", "y"])


@pytest.mark.parametrize(
    "labels",
    [
        [10, 2, -1],
        np.array([10, 2, 1], dtype=np.uint8),
        np.array([10.0, 2.0, 11.0]),
        np.array([2**62 + 1, 2**62, 7]),
        [True, False, False],
        np.array(["10", "2", "B"]),
        pd.Series([10, 2, 1], dtype="category"),
    ],
)
def test_labels_keep_their_type_and_order(labels):
    texts, expected = ["ten", "two", "one"], np.asarray(labels)
    model = fit(texts, labels)
    assert_array_equal(model.classes_, np.unique(expected))
    assert_array_equal(model.predict(texts), expected)
    assert model.classes_.dtype == (
        object if expected.dtype.kind == "U" else expected.dtype
    )
    # The last text is a tie.
    probabilities = model.predict_proba([*texts, ""])
    assert_array_equal(
        model.classes_[probabilities.argmax(axis=1)], model.predict([*texts, ""])
    )
    assert model.explain("ten").label == expected[0]
    assert model.predict_groups(["ten"], ["g"])["g"].label == expected[0]


def test_a_label_with_no_text_is_never_chosen():
    model = fit(["a", " ", "c"], ["x", "y", "z"])
    assert_allclose(model.predict_proba(["c"]), [[0.25, 0, 0.75]], atol=1e-6)
    assert model.predict(["c"]) == ["z"]


def test_no_texts_get_no_answers(model):
    assert model.predict([]).shape == (0,)
    assert model.predict_proba(pa.array([], pa.string())).shape == (0, 2)
    assert model.predict_groups([], []) == {}


def test_a_column_of_many_steps_is_scored_like_its_rows(classic, verses):
    repeats = 200
    many = classic.predict_proba(verses.text.tolist() * repeats)
    singly = [classic.predict_proba([text])[0] for text in verses.text]
    assert_array_equal(many, np.tile(singly, (repeats, 1)))


@pytest.mark.parametrize("labels", [[1, 2**63 + 1], [-1, 2**63 + 1], [1, 2**70 + 1]])
def test_huge_labels_stay_exact(labels, tmp_path):
    texts = ["small", "huge"]
    bayt.Classifier("classic").fit(texts, labels).save(tmp_path / "m")
    added = bayt.Classifier("classic").partial_fit(texts[:1], labels[:1])
    for model in [bayt.load(tmp_path / "m"), added.partial_fit(texts[1:], labels[1:])]:
        assert model.predict(texts).tolist() == model.classes_.tolist() == labels


def test_priors_may_follow_the_order_of_the_classes():
    model = bayt.Classifier("classic", priors=np.array([0.2, 0.8]))
    for labels in [[10, 2], ["b", "a"]]:
        for fitted in [model, VotingClassifier([("bayt", model)], voting="soft")]:
            prior = fitted.fit(["x", "y"], labels).predict_proba([""])[0]
            assert prior == pytest.approx([0.2, 0.8])
    with pytest.raises(ValueError, match="2 shares for 3 classes"):
        model.fit(["x", "y", "z"], [1, 2, 3])


@pytest.mark.parametrize("pruning", [{"min_count": 2}, {"max_features": 1}])
def test_a_pruned_model_cannot_be_added_to(pruning):
    rows = (["x x y", "z z w"], ["a", "b"])
    with pytest.raises(ValueError, match="added to"):
        bayt.Classifier("classic", **pruning).partial_fit(*rows).partial_fit(*rows)
