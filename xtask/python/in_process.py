"""Prints the median seconds to fit on a pandas column, to predict it, and to predict one line.

Usage: in_process.py classic|bayes DATA RUNS
"""

import json
import statistics
import sys
import timeit
from collections.abc import Callable

import bayt
import pandas as pd
from peers import bayes

LINE_SECONDS = 1.0


def main(tool: str, data: str, runs: str) -> None:
    rows = pd.read_csv(data, keep_default_na=False)
    model = bayes() if tool == "bayes" else bayt.Classifier(preset="classic")

    def time(job: Callable[[], object]) -> float:
        return statistics.median(timeit.repeat(job, number=1, repeat=int(runs)))

    fit = time(lambda: model.fit(rows.text, rows.label))
    predict = time(lambda: model.predict(rows.text))

    # Each call has a new line, so that the last call has not left its weights in the cache.
    calls, end = [], timeit.default_timer() + LINE_SECONDS
    for line in rows.text.sample(10_000, random_state=0).tolist():
        start = timeit.default_timer()
        model.predict([line])
        calls.append(timeit.default_timer() - start)
        if start > end:
            break
    print(json.dumps([fit, predict, statistics.median(calls)]))


if __name__ == "__main__":
    main(*sys.argv[1:])
