"""Finding the model's shapes in a picture, whoever drew it."""

import numpy as np

from pac_gui.figures.theme import Theme
from pac_model import Box, Run, Uniform
from tests.scenes import rectangle

LAYERS = frozenset({"target", "hypothesis", "strips"})
SAMPLES = rectangle(Uniform(Box.of((0.05, 0.9), (0.6, 0.95))), layers=frozenset({"samples"}))


def _span(mask):
    """Left, top, right and bottom of the long lines in a mask, which leaves out labels."""
    columns, rows = mask.sum(axis=0), mask.sum(axis=1)
    xs, ys = np.flatnonzero(columns > columns.max() / 3), np.flatnonzero(rows > rows.max() / 3)
    return np.array([xs[0], ys[0], xs[-1] + 1, ys[-1] + 1])


def assert_shapes_in_place(image, scene, frame):
    """R, R′ and each strip's inner edge lie where the model puts them, to half a line's width."""
    pixels, run, theme = np.asarray(image.convert("RGB")).astype(int), Run(scene), Theme("light")
    scale, slack = image.width / frame.page[0], 0.14 * frame.em * image.width / frame.page[0] + 1

    def at(x, y):
        return frame.to_page(x, y) * scale

    for colour, box in (("ink", scene.target), ("learned", run.hypothesis)):
        found = _span(np.abs(pixels - theme.rgb(colour)).max(axis=2) < 25)
        expected = np.append(at(box.lo[0], box.hi[1]), at(box.hi[0], box.lo[1]))
        assert np.abs(found - expected).max() <= slack, colour
    for strip, hits in zip(run.strips, run.hits, strict=True):
        side, point = strip.side, list(scene.target.at(0.42, 0.42))
        point[side.axis] = strip.edge
        inward = np.zeros(2)
        inward[side.axis] = side.sign * (1, -1)[side.axis] * slack
        tint = theme.tint("hit_fill", 0.24) if hits else theme.tint("empty_fill", 0.46)
        for way, expected in ((-1, np.array(tint) * 255), (1, theme.rgb("paper"))):
            x, y = (at(*point) + way * inward).astype(int)
            assert np.abs(pixels[y, x] - expected).max() < 8, side.name


def assert_samples_in_place(image, scene, frame):
    """For SAMPLES: blue where the positives are, grey on the negatives, and paper elsewhere."""
    pixels, run = np.asarray(image.convert("RGB")).astype(int), Run(scene)

    def colours(points):
        x, y = (frame.to_page(*points) * image.width / frame.page[0]).astype(int)
        return pixels[y, x].mean(axis=0)

    positive, negative = colours(run.points[:, run.labels]), colours(run.points[:, ~run.labels])
    assert positive[2] - positive[0] > 30
    assert negative[2] - negative[0] < 25
    assert negative[2] < 215
    assert colours(1 - run.points).min() == 255
