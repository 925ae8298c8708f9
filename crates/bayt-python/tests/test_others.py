"""Other authors and the class "(none)", on made-up authors who share one vocabulary."""

import pickle
import random

import bayt
import numpy as np
import pandas as pd
import pytest

WORDS = [a + b + c for a in "bdfgklmn" for b in "aeiou" for c in "prstv"]


def works(authors, numbers):
    """Each author takes a third of the words from a dozen favourites."""
    rows = []
    for author in authors:
        favourites = random.Random(author).sample(WORDS, 12)
        for number in numbers:
            draw = random.Random(f"{author} {number}")
            words = draw.choices(WORDS, k=40) + draw.choices(favourites, k=40)
            words += draw.choices(WORDS[:5], k=40)
            draw.shuffle(words)
            rows.append((" ".join(words), f"a{author}", f"{author}-{number // 2}"))
    return pd.DataFrame(rows, columns=["text", "label", "work"])


KNOWN, OTHERS = works([0, 1], range(16)), works(range(10, 30), range(4))


def fit(known=KNOWN, others=OTHERS, **parameters):
    return bayt.Classifier(**parameters).fit(
        known.text,
        known.label,
        known.work,
        others=others.text,
        other_labels=others.label,
        other_groups=others.work,
    )


def test_it_is_the_model_of_the_command(tmp_path, command, saved):
    known, others, file = (tmp_path / name for name in ["k.csv", "o.csv", "m.bayt"])
    KNOWN.to_csv(known, index=False)
    OTHERS.to_csv(others, index=False)
    command("train", known, "--others", others, "--group", "work", "-o", file)
    model = fit()
    assert saved(model) == file.read_bytes()
    for copy in [model, bayt.load(file), pickle.loads(pickle.dumps(model))]:
        assert copy.classes_.tolist() == [bayt.NONE, "a0", "a1"]
        assert copy.others_["n_authors"] == 20


def test_strangers_count_as_none():
    asked = works([0, 1, 40, 41, 42, 43], range(50, 56))
    assert fit().score(asked.text, asked.label) > 0.85


def test_one_suspect_starts_at_even_odds_unless_the_priors_differ():
    one = KNOWN[KNOWN.label == "a0"]
    np.testing.assert_allclose(fit(one).predict_proba([""]), [[0.5, 0.5]], atol=1e-6)
    model = fit(one, priors={bayt.NONE: 0.2})
    np.testing.assert_allclose(model.predict_proba([""]), [[0.2, 0.8]], atol=1e-6)
    with pytest.raises(ValueError, match="others="):
        bayt.Classifier().fit(one.text, one.label)


def test_explain():
    model, (own, other) = fit(), works([0, 13], [99]).text
    why = model.explain(own, against=bayt.NONE)
    assert why.log_likelihood_ratio > 0 and "a0 against (none)" in why.text
    why = model.explain(other)
    assert (why.label, why.nearest_other) == (bayt.NONE, "a13")
    with pytest.raises(ValueError, match="no label"):
        model.explain(own, against="a13")


def test_rows_by_a_candidate_are_left_out_with_a_warning():
    with pytest.warns(UserWarning, match="32 rows by the candidates"):
        fit(others=pd.concat([KNOWN, OTHERS]))


@pytest.mark.parametrize(
    ("preset", "labels", "arguments", "message"),
    [
        ("classic", KNOWN.label, {"others": OTHERS.text}, "auto or style preset"),
        ("auto", KNOWN.label, {"others": []}, "no text"),
        ("auto", KNOWN.label == "a0", {"others": OTHERS.text}, "must be strings"),
        ("auto", KNOWN.label, {"other_labels": OTHERS.label}, "need others"),
        ("auto", KNOWN.label, {"others": OTHERS.text, "other_labels": ["x"]}, "80"),
    ],
)
def test_bad_arguments(preset, labels, arguments, message):
    with pytest.raises(ValueError, match=message):
        bayt.Classifier(preset).fit(KNOWN.text, labels, **arguments)
