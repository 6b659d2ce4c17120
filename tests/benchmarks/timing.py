"""Timing, and scenes that the code was not tuned on."""

import statistics
import time
from functools import partial

import numpy as np

from pac_model import Box, Cells, Gaussian, Points, Scene, load


def median(work, repeats=5):
    """Seconds, after one call to warm up."""
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def in_turns(timers, rounds=5):
    """The median of what each timer says. Taking turns, they meet the same load on the machine."""
    return np.median([[timer() for timer in timers] for _ in range(rounds)], axis=0).tolist()


def side_by_side(jobs, rounds):
    return in_turns([partial(median, job, 1) for job in jobs], rounds)


def ms(seconds):
    return f"{1000 * seconds:,.1f} ms" if seconds < 0.1 else f"{1000 * seconds:,.0f} ms"


def mark(met):
    return "yes" if met else "**no**"


def rows(count, dims=2):
    return Points.of(np.random.default_rng(5).normal(0.5, 0.17, (dims, count)).clip(0, 1))


def comb(k):
    """k intervals that take up half of a uniform line."""
    ends = np.linspace(0, 1, 2 * k + 2)[1:-1].reshape(k, 2)
    return Scene("intervals", Box.of((0, 1)), ends)


def assorted():
    rng, plain = np.random.default_rng(3), load("rectangle")
    bells = [Gaussian(tuple(rng.random(2)), (0.07, 0.11), 0.5) for _ in range(100)]
    painted = Cells.of(Box((0, 0), (1, 1)), rng.integers(0, 100, (64, 64)))
    return {
        "typical person": load("typical-person"),
        "10 tilted bells": plain.replace(density=tuple(bells[:10])),
        "100 tilted bells": plain.replace(density=tuple(bells)),
        "painted": plain.replace(density=(painted,)),
        "30,000 rows": plain.replace(density=(rows(30_000),)),
        "loosest": plain.replace(learner="loosest"),
        "label noise": load("noisy-negatives"),
        "test density": load("shifted-test"),
        "hole": load("hole"),
        "threshold": load("tall"),
        "threshold, 30,000 rows": load("threshold").replace(density=(rows(30_000, 1),)),
        "one interval": load("intervals"),
        "3 intervals": comb(3),
        "100 intervals": comb(100),
        "disc, painted": load("disc").replace(density=(painted,)),
        "half-plane, 10 tilted bells": load("halfplane").replace(density=tuple(bells[:10])),
        "polygon, 30,000 rows": load("convex").replace(density=(rows(30_000),)),
        "hull for a disc": load("disc").replace(hypotheses="convex"),
    }
