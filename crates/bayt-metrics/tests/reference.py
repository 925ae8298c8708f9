"""Writes reference.json: lopsided cases with scikit-learn's and SciPy's figures.

Run it as `python reference.py`. The keys are those of the crate's serialised results.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np
from scipy import special, stats
from sklearn import metrics
from sklearn.calibration import calibration_curve

Json = dict[str, Any]
RNG = np.random.default_rng(7)
ABSTAINED = ""
THRESHOLDS = [step / 100 for step in range(100)] + [0.995, 0.999, 0.9999]


def wilson(hits: int, rows: int) -> Json:
    low, high = stats.binomtest(hits, rows).proportion_ci(method="wilson")
    return {"low": low, "high": high}


def mcnemar(only_a: int, only_b: int) -> float:
    return float(stats.binomtest(only_a, only_a + only_b).pvalue)


def label_figures(actual: Any, predicted: Any) -> Json:
    seen = sorted({*actual, *predicted})
    values, counts = np.unique(actual, return_counts=True)
    matrix = metrics.confusion_matrix(actual, predicted, labels=seen)
    figures = {
        "rows": len(actual),
        "accuracy": metrics.accuracy_score(actual, predicted),
        "accuracy_interval": wilson(int(matrix.trace()), len(actual)),
        "baseline_label": values[counts.argmax()],
        "baseline_accuracy": counts.max() / len(actual),
        "balanced_accuracy": metrics.balanced_accuracy_score(actual, predicted),
        "matthews": metrics.matthews_corrcoef(actual, predicted),
        "confusion": [
            {"actual": seen[i], "predicted": seen[j], "rows": matrix[i, j]}
            for i, j in np.argwhere(matrix)
        ],
    }
    names = ["precision", "recall", "f1", "support"]
    for average in ["macro", "weighted", None]:
        scores = metrics.precision_recall_fscore_support(
            actual, predicted, average=average, zero_division=0
        )
        if average:
            figures |= {
                f"{average}_{n}": s for n, s in zip(names[:3], scores[:3], strict=True)
            }
        else:
            figures["labels"] = [
                dict(zip(["label", *names], row, strict=True))
                for row in zip(seen, *scores, strict=True)
            ]
    return figures


def confidence_figures(top: Any, right: Any) -> Json:
    accuracy, confidence = calibration_curve(right, top, n_bins=15)
    rows = np.histogram(-top, bins=15, range=(-1, 0))[0][::-1]
    rows = rows[rows > 0]
    return {
        "calibration_error": np.average(abs(accuracy - confidence), weights=rows),
        "reliability": [
            {"rows": n, "accuracy": a, "confidence": c}
            for n, a, c in zip(rows, accuracy, confidence, strict=True)
        ],
        "coverage": [
            {"coverage": np.mean(top >= t), "accuracy": right[top >= t].mean()}
            for t in THRESHOLDS
            if t <= top.max()
        ],
    }


def evaluation(
    model: list[str], truth: dict[str, int], sharpness: float, ties: bool
) -> Json:
    actual = RNG.permutation(np.repeat(list(truth), list(truth.values())))
    signal = 1.2 * (actual[:, None] == np.array(model)) + RNG.normal(
        size=(len(actual), len(model))
    )
    probabilities = special.softmax(
        sharpness * (signal.round() if ties else signal), axis=1
    )
    predicted = np.array(model)[probabilities.argmax(axis=1)]

    columns = dict.fromkeys(truth, np.zeros(len(actual)))
    columns |= dict(zip(model, probabilities.T, strict=True))
    labels = sorted(columns)
    padded = np.column_stack([columns[label] for label in labels])
    areas = {
        label: metrics.roc_auc_score(actual == label, columns[label]) for label in truth
    }
    expected = label_figures(actual, predicted)
    expected |= confidence_figures(probabilities.max(axis=1), actual == predicted)
    expected["log_loss"] = metrics.log_loss(actual, padded, labels=labels)
    expected["brier_score"] = metrics.brier_score_loss(actual, padded, labels=labels)
    expected["roc_auc"] = np.mean(list(areas.values()))
    if len(labels) > 2 and set(labels) == set(truth):
        expected["roc_auc"] = metrics.roc_auc_score(actual, padded, multi_class="ovr")
    for row in expected["labels"]:
        row["roc_auc"] = areas.get(row["label"])
    rows = list(zip(actual, predicted, probabilities, strict=True))
    return {"labels": model, "rows": rows, "expected": expected}


def contender(truth: Any, answers: Any) -> Json:
    answered = answers != ABSTAINED
    labels = sorted({*truth, *answers[answered]})
    return {
        "abstained": np.sum(~answered),
        "accuracy": metrics.accuracy_score(truth, answers),
        "accuracy_interval": wilson(int(np.sum(truth == answers)), len(truth)),
        "answered_accuracy": metrics.accuracy_score(truth[answered], answers[answered]),
        "macro_f1": metrics.f1_score(truth, answers, labels=labels, average="macro"),
    }


def comparison(rows: int, skill: tuple[float, float], slips: list[str]) -> Json:
    truth = RNG.choice(
        ["saadi", "hafez", "rumi", ABSTAINED], rows, p=[0.65, 0.2, 0.05, 0.1]
    )
    a, b = (
        np.where(RNG.random(rows) < s, truth, RNG.choice(slips, rows)) for s in skill
    )
    known = truth != ABSTAINED
    right_a, right_b = (a == truth)[known], (b == truth)[known]
    only_a, only_b = int(np.sum(right_a & ~right_b)), int(np.sum(right_b & ~right_a))
    # Bonett and Price's interval is Wald's, after one more win for each side.
    gains = np.append(right_a.astype(int) - right_b, [1, -1])
    low, high = stats.norm.interval(0.95, gains.mean(), stats.sem(gains, ddof=0))
    cells, counts = np.unique(np.column_stack([a, b]), axis=0, return_counts=True)
    expected = {
        "agreement": metrics.accuracy_score(a, b),
        "kappa": metrics.cohen_kappa_score(a, b),
        "abstained_a": np.sum(a == ABSTAINED),
        "abstained_b": np.sum(b == ABSTAINED),
        "table": [
            {"a": x or None, "b": y or None, "rows": n}
            for (x, y), n in zip(cells, counts, strict=True)
        ],
        "truth": {
            "rows": known.sum(),
            "a": contender(truth[known], a[known]),
            "b": contender(truth[known], b[known]),
            "difference": right_a.mean() - right_b.mean(),
            "difference_interval": {"low": low, "high": high},
            "p_value": mcnemar(only_a, only_b),
        },
    }
    return {"rows": list(zip(a, b, truth, strict=True)), "expected": expected}


def spread(values: list[float]) -> Json:
    summary = stats.describe(values)
    low, high = summary.minmax
    return {
        "mean": summary.mean,
        "std_dev": summary.variance**0.5,
        "min": low,
        "max": high,
    }


def main() -> None:
    evaluations = {
        "two labels": evaluation(["spam", "ham"], {"ham": 70, "spam": 9}, 1.5, False),
        "tied scores": evaluation(["c", "a", "b"], {"a": 40, "b": 15, "c": 3}, 1, True),
        "overconfident": evaluation(
            ["a", "b", "c"], {"a": 8, "b": 35, "c": 4}, 60, False
        ),
        "only predicted": evaluation(["a", "b", "ghost"], {"a": 35, "b": 6}, 2, False),
        "not in the model": evaluation(["b", "c"], {"a": 5, "b": 30, "c": 9}, 2, False),
    }
    splits = [
        (0, 1),
        (0, 9),
        (3, 12),
        (30, 31),
        (210, 260),
        (5, 900),
        (1_000_000, 1_003_000),
    ]
    cases = {
        "evaluations": evaluations,
        "folds": {
            key: spread([case["expected"][key] for case in evaluations.values()])
            for key in ["accuracy", "macro_f1", "log_loss", "calibration_error"]
        },
        "comparisons": [
            comparison(120, (0.85, 0.5), ["saadi", "hafez", "attar", ABSTAINED]),
            comparison(40, (0.6, 0.7), ["saadi", "hafez"]),
        ],
        "mcnemar": [[a, b, mcnemar(a, b)] for a, b in splits],
    }
    text = json.dumps(cases, default=lambda value: value.tolist(), allow_nan=False)
    Path(__file__).with_suffix(".json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
