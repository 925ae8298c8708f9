"""The classifier among scikit-learn's tools."""

import pickle

import bayt
import numpy as np
import pytest
import sklearn
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    cross_val_score,
    cross_validate,
)
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import check_array, estimator_checks
from sklearn.utils.estimator_checks import parametrize_with_checks


def spell(X):
    """Rows of numbers as texts, with a word for each rounded cell."""
    rows = check_array(X, dtype=float, ensure_all_finite=False).round()
    return [
        " ".join(f"x{i}v{cell:.0f}" for i, cell in enumerate(row + 0)) for row in rows
    ]


class OnNumbers(bayt.Classifier):
    """scikit-learn's checks make only numbers, and skip an estimator that takes text."""

    def fit(self, X, y):
        return super().fit(spell(X), y)

    def predict(self, X):
        return super().predict(spell(X))

    def predict_proba(self, X):
        return super().predict_proba(spell(X))

    def predict_log_proba(self, X):
        return super().predict_log_proba(spell(X))

    @property
    def partial_fit(self):
        inherited = super().partial_fit
        return lambda X, y, classes=None: inherited(spell(X), y, classes)

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = tags.input_tags.allow_nan = tags.no_validation = (
            True
        )
        tags.input_tags.one_d_array = False
        return tags


def not_for_text(estimator):
    fixed_width = {
        "check_estimators_partial_fit_n_features": "a text has no fixed width"
    }
    return fixed_width if hasattr(estimator, "partial_fit") else {}


@parametrize_with_checks(
    [OnNumbers(), OnNumbers("classic")], expected_failed_checks=not_for_text
)
def test_the_checks_that_need_data(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "check",
    [
        "check_do_not_raise_errors_in_init_or_set_params",
        "check_estimator_cloneable",
        "check_estimator_repr",
        "check_estimators_unfitted",
        "check_get_params_invariance",
        "check_mixin_order",
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_set_params",
        "check_valid_tag_types",
    ],
)
def test_the_checks_that_need_none(check):
    getattr(estimator_checks, check)("Classifier", bayt.Classifier())


@pytest.mark.parametrize(
    ("options", "vectorizer", "peer"),
    [
        ({"count": "occurrences"}, {}, MultinomialNB(alpha=0.5)),
        (
            {"count": "presence", "word_ngrams": (1, 2), "alpha": 1},
            {"binary": True, "ngram_range": (1, 2)},
            MultinomialNB(),
        ),
        (
            {"count": "occurrences", "variant": "complement"},
            {},
            ComplementNB(alpha=0.5),
        ),
        (
            {"count": "occurrences", "priors": {"hafez": 0.9, "saadi": 0.1}},
            {},
            MultinomialNB(alpha=0.5, class_prior=[0.9, 0.1]),
        ),
    ],
)
def test_classic_agrees_with_a_pipeline(verses, options, vectorizer, peer):
    train, test = verses[::2], verses[1::2]
    words = CountVectorizer(tokenizer=str.split, token_pattern=None, **vectorizer)
    theirs = make_pipeline(words, peer).fit(train.text, train.label)
    ours = bayt.Classifier("classic", **options).fit(train.text, train.label)
    assert_allclose(
        ours.predict_log_proba(test.text),
        theirs.predict_log_proba(test.text),
        atol=1e-4,
    )
    assert ours.score(test.text, test.label) == theirs.score(test.text, test.label)


def test_a_pickle_is_fitted_and_a_clone_is_not(model, verses):
    assert is_classifier(model)
    copy = pickle.loads(pickle.dumps(model))
    assert_array_equal(
        copy.predict_proba(verses.text), model.predict_proba(verses.text)
    )
    assert clone(model).get_params() == model.get_params()
    with pytest.raises(NotFittedError):
        clone(model).predict(["a"])


def test_groups_reach_fit_through_a_pipeline(verses, auto, saved):
    pipeline = make_pipeline(FunctionTransformer(list), bayt.Classifier())
    pipeline.fit(verses.text, verses.label, classifier__groups=verses.poem)
    assert saved(pipeline[-1]) == saved(auto)
    assert saved(bayt.Classifier().fit(verses.text, verses.label)) != saved(auto)


def test_cross_validation_by_group(verses, saved):
    folds, data = GroupKFold(2), (bayt.Classifier(), verses.text, verses.label)
    groups = {"groups": verses.poem}
    scores = cross_val_score(*data, cv=folds, **groups, params=groups)
    with sklearn.config_context(enable_metadata_routing=True):
        routed = cross_validate(*data, cv=folds, params=groups, return_estimator=True)
    for fold, (train, test) in enumerate(folds.split(verses, **groups)):
        train, test = verses.iloc[train], verses.iloc[test]
        by_hand = bayt.Classifier().fit(train.text, train.label, train.poem)
        assert scores[fold] == by_hand.score(test.text, test.label)
        assert saved(routed["estimator"][fold]) == saved(by_hand)


def test_a_grid_search_is_the_same_in_two_processes(verses):
    def search(n_jobs):
        grid = {"alpha": np.array([0.1, 10.0]), "max_features": [None, np.int64(50)]}
        found = GridSearchCV(
            bayt.Classifier("classic"),
            grid,
            scoring="neg_log_loss",
            cv=2,
            n_jobs=n_jobs,
        )
        return found.fit(verses.text, verses.label).cv_results_["mean_test_score"]

    scores = search(2)
    assert_array_equal(scores, search(None))
    assert len(set(scores)) == 4


def test_partial_fit_adds_up_to_fit(verses, classic, saved):
    model = bayt.Classifier("classic")
    for _, rows in verses.groupby("label"):
        model = pickle.loads(pickle.dumps(model.partial_fit(rows.text, rows.label)))
    assert saved(model) == saved(classic)


def test_other_presets_have_no_partial_fit_and_say_what_to_do():
    assert not hasattr(bayt.Classifier(), "partial_fit")
    with pytest.raises(AttributeError, match="preset='classic'.* call fit on all"):
        bayt.Classifier().partial_fit(["a", "b"], ["x", "y"])


def test_partial_fit_keeps_a_column_for_a_label_yet_to_come():
    model = bayt.Classifier("classic").partial_fit(["ten"], [10], classes=[10, 2, 1])
    with pytest.raises(ValueError, match="at least two labels"):
        model.predict(["ten"])
    model.partial_fit(["two"], [2])
    assert model.classes_.tolist() == [1, 2, 10]
    assert_allclose(model.predict_proba(["ten"]), [[0, 0.25, 0.75]], atol=1e-6)
    with pytest.raises(ValueError, match="not among the classes"):
        model.partial_fit(["five"], [5], classes=[1, 2, 10])
    with pytest.raises(ValueError, match="other settings"):
        model.set_params(alpha=2).partial_fit(["two"], [2])
    assert model.predict(["two"]) == [2]
