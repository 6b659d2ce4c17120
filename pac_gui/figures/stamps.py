"""Crowds of samples as pixels, for the screen and for files alike."""

import numpy as np
from numpy.typing import NDArray

from pac_model.box import Ints

from .theme import STYLES, Theme

Pixels = NDArray[np.uint32]


def arm_length(count: int, pixels: int) -> int:
    """How far the arms of a tiny + or − reach, so that they fill only part of the frame."""
    return int(min((pixels / count) ** 0.5 / 3.4, pixels**0.5 / 330))


def ink(theme: Theme, *, positive: bool) -> int:
    """A premultiplied 0xAARRGGBB, light enough for outlines to stand out from a solid crowd."""
    colour = "learned_fill" if positive else STYLES["negative"].stroke
    alpha = 140 if positive else 100
    return int.from_bytes(bytes([alpha, *(c * alpha // 255 for c in theme.rgb(colour))]))


def stamp(image: Pixels, x: Ints, y: Ints, arm: int, value: int, *, positive: bool) -> None:
    height, width = image.shape
    flat, rows = image.reshape(-1), y * width
    for step in range(-arm, arm + 1):
        flat[rows + (np.clip(x + step, 0, width - 1) if step else x)] = value
        if positive and step:
            flat[np.clip(y + step, 0, height - 1) * width + x] = value
