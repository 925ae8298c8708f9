"""Threads, signals and forks."""

import multiprocessing
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import bayt
import pytest
from numpy.testing import assert_array_equal

ROWS = 200_000


def test_threads_share_a_model(model, verses):
    lines = [[text] * (1 + row % 40) for row, text in enumerate(verses.text)]
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(model.predict_proba, lines))
    assert_array_equal([rows[-1] for rows in answers], model.predict_proba(verses.text))


@pytest.fixture
def ctrl_c():
    """A shell starts a background job with Ctrl-C ignored, and Python then leaves it so."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("ctrl_c")
@pytest.mark.parametrize("preset", ["auto", "classic"])
@pytest.mark.parametrize("method", ["fit", "predict", "predict_groups"])
def test_ctrl_c_stops_a_long_call_and_leaves_the_model(preset, method, verses):
    model = bayt.Classifier(preset).fit(verses.text, verses.label)
    before = model.predict_proba(verses.text)
    # One string many times over is an hour of work in little memory.
    texts, labels = [" ".join(verses.text) * 30] * ROWS, ["p", "q"] * (ROWS // 2)
    # The timer's thread can run only if the call has released the GIL.
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        getattr(model, method)(*[texts] if method == "predict" else [texts, labels])
    assert_array_equal(model.predict_proba(verses.text), before)


def fit_and_predict(texts, labels):
    model = bayt.Classifier("classic").fit(texts, labels)
    return [model.predict(some).tolist() for some in [texts[:1], texts[:9], texts]]


@pytest.mark.skipif(sys.platform == "win32", reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_has_threads_of_its_own(verses):
    rows = verses.text.tolist(), verses.label.tolist()
    in_parent = fit_and_predict(*rows)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(fit_and_predict, rows).get(timeout=60) == in_parent
