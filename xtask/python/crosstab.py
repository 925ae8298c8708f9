"""Compares two `id,label` files with pandas: read, merge and crosstab."""

import sys

import pandas as pd

if __name__ == "__main__":
    a, b = (pd.read_csv(path) for path in sys.argv[1:])
    both = a.merge(b, on="id")
    print(pd.crosstab(both["label_x"], both["label_y"]))
