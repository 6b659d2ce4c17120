"""Each class's many runs, beside the script that a student would write with the best library."""

from functools import partial

import numpy as np
import shapely
from sklearn.svm import SVC

from pac_model import load, sweep, trials
from pac_model.sampling import streams
from pac_model.work import blocks

from . import homework
from .files import python
from .timing import comb, mark, median, ms, side_by_side


def discs(scene, runs):
    x, y = np.random.default_rng(0).random((2, runs, scene.m))
    squares, most = (x - 0.5) ** 2 + (y - 0.5) ** 2, scene.target.radius**2
    return np.pi * (most - (squares * (squares <= most)).max(axis=1))


def one_interval(scene, runs):
    x, ((a, b),) = np.random.default_rng(0).random((runs, scene.m)), scene.target.ranges
    away = 10.0 * ((x < a) | (x > b))
    return b - a - np.maximum((x - away).max(axis=1) - (x + away).min(axis=1), 0)


def intervals(scene, runs):
    """It takes each stretch of positives as it is, and never joins two."""
    x = np.sort(np.random.default_rng(0).random((runs, scene.m)))
    ends = np.ravel(scene.target.ranges)
    positive = np.searchsorted(ends, x) & 1
    return np.diff(ends)[::2].sum() - (np.diff(x) * (positive[:, 1:] & positive[:, :-1])).sum(
        axis=1
    )


def half_planes(scene, runs):
    """It estimates each error from 2,000 fresh points."""
    rng, (normal, offset) = np.random.default_rng(0), (scene.target.normal, scene.target.offset)
    fresh, found = rng.random((2000, 2)), []
    for points in rng.random((runs, scene.m, 2)):
        machine = SVC(kernel="linear", C=1e4).fit(points, points @ normal >= offset)
        said = fresh @ machine.coef_[0] + machine.intercept_ >= 0
        found.append((said != (fresh @ normal >= offset)).mean())
    return np.array(found)


def hulls(scene, runs):
    target = shapely.Polygon(scene.target.vertices)
    points = np.random.default_rng(0).random((runs, scene.m, 2))
    shapely.prepare(target)
    inside = shapely.contains_xy(target, points[..., 0], points[..., 1])
    paths = shapely.linestrings(points[inside], indices=np.nonzero(inside)[0])
    return target.area - shapely.area(shapely.convex_hull(paths))


def words_alone(scene, runs):
    """What the saved format of samples leaves no way to skip."""
    stream = streams.Stream(scene.seed, streams.POINTS)
    for some in blocks(runs, 1000):
        for chunk in streams.chunks(0, scene.m):
            stream.words(some.start, len(some), *chunk)


def homework_sweeps():
    "The homework's sweeps, with 100 runs each"
    yield "job", "PAC Lab", "NumPy script", "ratio", "target", "met"
    for over, values in (("m", range(10, 101, 5)), ("k", range(1, 11))):
        ours = partial(sweep, load("three-intervals"), over, values)
        assert np.abs(ours().risk - homework.sweep(over)[:, 1]).max() < 0.03
        command = ["-m", "pac_gui", "sweep", "three-intervals", "--over", over, "--values"]
        commands = [*command, ",".join(map(str, values))], [homework.__file__, over]
        started = (partial(python, *each) for each in commands)
        own, theirs = side_by_side((ours, partial(homework.sweep, over)), 7)
        times = ms(own), ms(theirs), f"{theirs / own:.1f}×"
        yield f"over {over}, the sweep", *times, "2×", mark(theirs >= 2 * own)
        own, theirs = side_by_side(list(started), 7)
        times = ms(own), ms(theirs), f"{theirs / own:.1f}×"
        yield f"over {over}, the whole process", *times, "1,000 ms", mark(own < 1)
    yield (
        "Python with NumPy alone",
        "",
        ms(median(partial(python, "-c", "import numpy.random"), 7)),
        *[""] * 3,
    )


def against_scripts():
    "Many runs of each class, at m = 100 on the uniform density"
    yield "class", "runs", "PAC Lab", "its random words", "script", "ratio", "target", "met"
    for name, scene, script in (
        ("half-plane, against SVC", load("halfplane"), half_planes),
        ("polygon, against shapely", load("convex"), hulls),
        ("disc", load("disc"), discs),
        ("one interval", comb(1), one_interval),
        ("3 intervals", comb(3), intervals),
    ):
        scene = scene.replace(m=100, density=())
        for runs in (1000, 100_000)[: 1 + (script is not half_planes)]:
            means = trials(scene, runs).errors.mean(), script(scene, runs).mean()
            assert abs(means[0] / means[1] - 1) < 0.15
            repeats = 3 if runs > 1000 or script is half_planes else 21
            jobs = [partial(job, scene, runs) for job in (trials, script, words_alone)]
            ours, theirs, floor = side_by_side(jobs, repeats)
            ratio, wanted = theirs / ours, runs == 1000
            met = ("2×", mark(ratio >= 2)) if wanted else ("", "")
            yield name, f"{runs:,}", ms(ours), ms(floor), ms(theirs), f"{ratio:.1f}×", *met
