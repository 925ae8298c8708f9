"""Prints the seconds to fit and to predict, on pandas columns and then on lists, and the median
seconds to predict one line.

Usage: in_process.py classic|bayes DATA
"""

import json
import statistics
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

import bayt
import numpy as np
import pandas as pd
from peers import bayes, read_columns

LINE_SECONDS = 1.0


def seconds(method: Callable[..., object], *columns: Any) -> float:
    start = perf_counter()
    method(*columns)
    return perf_counter() - start


def main(tool: str, data: str) -> None:
    rows = pd.read_csv(data, keep_default_na=False)
    model = bayes() if tool == "bayes" else bayt.Classifier(preset="classic")

    # A string keeps its hash and its UTF-8 once they are asked for, so each call gets new ones.
    lists = partial(read_columns, Path(data))
    times = [
        seconds(model.fit, rows.text, rows.label),
        seconds(model.predict, rows.text),
        seconds(model.fit, *lists("text", "label")),
        seconds(model.predict, *lists("text")),
    ]

    if tool == "bayes":
        # In any other order, SciPy copies all the weights for each line.
        model[-1].feature_log_prob_ = np.asfortranarray(model[-1].feature_log_prob_)

    # Each call has a new line, so that the last call has not left its weights in the cache.
    calls, end = [], perf_counter() + LINE_SECONDS
    for line in rows.text.sample(10_000, random_state=0).tolist():
        calls.append(seconds(model.predict, [line]))
        if perf_counter() > end:
            break
    print(json.dumps([*times, statistics.median(calls)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
