"""Many runs, beside a vectorised NumPy script that draws every sample."""

import tracemalloc

import numpy as np

from pac_model import Gaussian, Run, curve, load, trials

from .timing import assorted, comb, mark, median, ms, side_by_side

UNIFORM = load("uniform")
TILTED = UNIFORM.replace(density=(Gaussian((0.45, 0.55), (0.2, 0.15), 0.6),))


def numpy_script(tilted, m, runs):
    """Tightest fits in cache-sized blocks.

    It neither cuts the density to the domain nor computes errors, both of which favour it.
    """
    rng, block, boxes = np.random.default_rng(0), max(1, 50_000 // m), []
    for start in range(0, runs, block):
        shape = (min(block, runs - start), m)
        if tilted:
            a, b = rng.standard_normal(shape), rng.standard_normal(shape)
            x, y = 0.45 + 0.2 * a, 0.55 + 0.09 * a + 0.12 * b
        else:
            x, y = rng.random(shape), rng.random(shape)
        # Pushing negatives out of range is several times quicker than masking them.
        away = 10.0 * ~((x >= 0.2) & (x <= 0.8) & (y >= 0.25) & (y <= 0.75))
        boxes.append([ends for v in (x, y) for ends in ((v + away).min(1), (v - away).max(1))])
    return np.hstack(boxes)


def intervals_script(ends, m, runs):
    """Tightest unions on a uniform line, a run at a time. It computes no errors."""
    rng, fits = np.random.default_rng(0), []
    for _ in range(runs):
        x = np.sort(rng.random(m))
        positive = np.concatenate([[0], np.searchsorted(ends, x) & 1, [0]])
        turns = np.flatnonzero(positive[1:] != positive[:-1])
        fits.append((x[turns[::2]], x[turns[1::2] - 1]))
    return fits


def against_numpy():
    "Many runs"
    yield "job", "PAC Lab", "NumPy script", "ratio", "target", "met"

    def compare(job, ours, theirs, target):
        ours, theirs = side_by_side((ours, theirs), 3 if target > 2 else 7)
        ratio = theirs / ours
        return job, ms(ours), ms(theirs), f"{ratio:,.1f}×", f"{target}×", mark(ratio >= target)

    for name, scene in (("uniform", UNIFORM), ("correlated Gaussian", TILTED)):
        tilted = scene is TILTED
        for m, runs in ((176, 100_000), (1753, 10_000), (17_529, 2000)):
            yield compare(
                f"{runs:,} runs, {name}, m = {m:,}",
                lambda scene=scene, m=m, runs=runs: trials(scene.replace(m=m), runs),
                lambda tilted=tilted, m=m, runs=runs: numpy_script(tilted, m, runs),
                2,
            )
        yield compare(
            f"failure curve at ε = 0.001, {name} ({'10,000 runs' if tilted else 'exact'})",
            lambda scene=scene: curve(scene.replace(epsilon=0.001)),
            lambda tilted=tilted: numpy_script(tilted, 17_529, 10_000),
            5,
        )
    for k, m, runs in ((1, 74, 10_000), (3, 100, 10_000), (3, 3371, 1000)):
        yield compare(
            f"{runs:,} runs, intervals, k = {k}, m = {m:,}",
            lambda k=k, m=m, runs=runs: trials(comb(k).replace(m=m), runs),
            lambda k=k, m=m, runs=runs: intervals_script(np.ravel(comb(k).target.ranges), m, runs),
            2,
        )


def peak_megabytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def sweep():
    "The library on other inputs"
    yield "scene", "one run, m = 1,000,000", "1,000 runs, m = 3,000", "their memory", "curve"
    for name, scene in assorted().items():
        seeds = iter(range(100))
        one = median(lambda s=scene, seeds=seeds: Run(s.replace(m=10**6, seed=next(seeds))), 1)
        many = median(lambda s=scene: trials(s.replace(m=3000)), 1)
        memory = peak_megabytes(lambda s=scene: trials(s.replace(m=3000)))
        yield name, ms(one), ms(many), f"{memory:.0f} MB", ms(median(lambda s=scene: curve(s), 1))
