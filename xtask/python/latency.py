"""Prints the nanoseconds that Python dictionaries take to choose between two labels for a line.

The lines and the model are those of bayt-core's `latency` example.
"""

import math
import statistics
import timeit
from collections import Counter

VOCABULARY = 14_000
WORDS = [f"w{(number * 7919 % VOCABULARY) ** 2:x}" for number in range(VOCABULARY)]
LINES = [" ".join(WORDS[start : start + 7]) for start in range(0, VOCABULARY, 7)]


def log_likelihoods(lines: list[str]) -> dict[str, float]:
    counts = Counter(" ".join(lines).split())
    total = counts.total() + 0.5 * VOCABULARY
    return {word: math.log((counts[word] + 0.5) / total) for word in WORDS}


LOG_PRIOR = math.log(0.5)
MODEL = {"hafez": log_likelihoods(LINES[::2]), "saadi": log_likelihoods(LINES[1::2])}


def predict(line: str) -> str:
    words = set(line.split())
    best, best_score = "", -math.inf
    for label, weights in MODEL.items():
        score = LOG_PRIOR
        for word in words:
            score += weights.get(word, 0.0)
        if score > best_score:
            best, best_score = label, score
    return best


if __name__ == "__main__":
    rounds = timeit.repeat(lambda: list(map(predict, LINES)), number=1, repeat=200)
    print(1e9 * statistics.median(rounds) / len(LINES))
