"""Crowds of samples as pixels, for the screen and for files alike."""

import numpy as np
from numpy.typing import NDArray

from pac_model.arrays import Ints

from .theme import STYLES, Theme

Pixels = NDArray[np.uint32]


def arm_length(count: int, pixels: int) -> int:
    """How far the arms of a tiny + or − reach, so that they fill only part of the frame."""
    return int(min((pixels / count) ** 0.5 / 3.4, pixels**0.5 / 330))


def _ink(role: str, theme: Theme) -> int:
    """A premultiplied 0xAARRGGBB, light enough for outlines to stand out from a solid crowd."""
    colour, alpha = ("learned_fill", 140) if role == "positive" else (STYLES[role].stroke, 100)
    return int.from_bytes(bytes([alpha, *(c * alpha // 255 for c in theme.rgb(colour))]))


def stamp(image: Pixels, x: Ints, y: Ints, arm: int, role: str, theme: Theme) -> None:
    """A tiny + or − at each pixel, or for any other marker a dot."""
    (height, width), ink, steps = image.shape, _ink(role, theme), range(-arm, arm + 1)
    level, upright = {(step, 0) for step in steps}, {(0, step) for step in steps}
    dot = {(dx, dy) for dx in steps for dy in steps if 2 * (dx * dx + dy * dy) <= arm * arm}
    for dx, dy in {"_": level, "+": level | upright}.get(STYLES[role].marker, dot):
        row = np.clip(y + dy, 0, height - 1) if dy else y
        image.reshape(-1)[row * width + (np.clip(x + dx, 0, width - 1) if dx else x)] = ink
