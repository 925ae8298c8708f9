"""Prints the nanoseconds that Python dictionaries take to choose between two labels for a line."""

import timeit

import numpy as np

CALLS = 20_000
LINE = "dear sir , first I must solicit"
PRIORS = {"spam": 0.4, "ham": 0.6}
LIKELIHOODS = {
    label: dict(zip(LINE.split(), likelihoods, strict=True))
    for label, likelihoods in [
        ("spam", [0.0013, 0.0023, 0.0220, 0.0018, 0.0062, 0.0034, 0.0007]),
        ("ham", [0.0009, 0.0004, 0.0241, 0.0023, 0.0119, 0.0028, 0.0002]),
    ]
}


def predict(line: str) -> str:
    words = set(line.split())
    best, best_score = "", -np.inf
    for label, likelihoods in LIKELIHOODS.items():
        score = np.log(PRIORS[label])
        for word in words:
            if word in likelihoods:
                score += np.log(likelihoods[word])
        if score > best_score:
            best, best_score = label, score
    return best


if __name__ == "__main__":
    print(1e9 * np.median(timeit.repeat(lambda: predict(LINE), number=CALLS)) / CALLS)
