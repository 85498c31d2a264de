"""Counts a reader's mistakes."""

import numpy as np
from numpy.typing import NDArray


def edits(truth: str, read: str) -> NDArray[np.int_]:
    """Returns Levenshtein's distance from the truth to each prefix of what was read, the whole last."""
    steps = np.arange(len(read) + 1)
    row, letters = steps, np.array(list(read), "U1")
    for char in truth:
        row = np.concatenate([row[:1] + 1, np.minimum(row[1:] + 1, row[:-1] + (letters != char))])
        row = np.minimum.accumulate(row - steps) + steps
    return row
