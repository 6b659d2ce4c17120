"""The homework's two sweeps as a student's script: vectorised NumPy, one run at a time."""

import sys

import numpy as np

ENDS = np.array([0, 0.2, 0.4, 0.6, 0.8, 1])
INSIDE = np.array([0, 0.2, 0.2, 0.4, 0.4, 0.6])  # the target's mass up to each end


def fit(x, y, k):
    """The ends of the best k intervals, and their mistakes."""
    sums = np.append(0, np.cumsum(2 * y - 1))
    best, tables = np.zeros(len(sums), dtype=int), []
    for _ in range(k):
        opened = best - sums
        closed = np.maximum.accumulate(opened) + sums
        best = np.maximum.accumulate(closed)
        tables += [opened, closed]
    cuts = [len(x)]
    for table in reversed(tables):
        cuts.append(table[: cuts[-1] + 1].argmax())
    between = np.concatenate([[0], (x[1:] + x[:-1]) / 2, [1]])
    return between[cuts[:0:-1]], y.sum() - best[-1]


def risks(rng, m, k):
    x = np.sort(rng.random(m))
    y = rng.random(m) < np.where(np.searchsorted(ENDS, x) % 2, 0.8, 0.1)
    ends, mistakes = fit(x, y, k)
    right, claimed = np.diff(np.interp(ends, ENDS, INSIDE))[::2].sum(), np.diff(ends)[::2].sum()
    return mistakes / m, 0.16 + 0.6 * (0.6 - right) + 0.8 * (claimed - right)


def sweep(over):
    rng = np.random.default_rng(0)
    pairs = (
        [(m, 3) for m in range(10, 101, 5)] if over == "m" else [(1500, k) for k in range(1, 11)]
    )
    return np.array([np.mean([risks(rng, *pair) for _ in range(100)], axis=0) for pair in pairs])


if __name__ == "__main__":
    print(sweep(sys.argv[1]))
