"""What an export can be asked for."""

import re
from dataclasses import dataclass

from pac_model.limits import InputError, typed_number

FILMS = (".gif", ".mp4")
SUFFIXES = (".pdf", ".svg", ".png", ".tex", *FILMS)
POINTS = {"cm": 72 / 2.54, "mm": 72 / 25.4, "in": 72.0, "pt": 1.0}
SHORTEST, LONGEST = 3 * POINTS["cm"], 200 * POINTS["cm"]
MOST_PIXELS, MOST_FILM_PIXELS = 100_000_000, 3840 * 2160
MOST_FRAMES = 1000
EM = 9.0  # points; ticks, labels and titles are 0.9 to 1.1 of this
LARGEST_LABEL = 1.1
PRINT_WEIGHT = 0.62  # lines and markers are finer on paper than on a projector


@dataclass(frozen=True)
class Options:
    """Lengths are in points of 1/72 inch."""

    figure: str = "stage"
    width: float = 8 * POINTS["cm"]
    height: float | None = None
    dpi: int = 300
    theme: str = "light"
    transparent: bool = False
    runs: int | None = None  # the usual number for the figure
    frames: int = 200
    with_scene: bool = True
    sweep: bool = False  # a film starts with the strips sweeping in
    clicks: bool = False  # a handout has a page for each click
    slides: range | None = None  # of a lesson, from 0


def length(text: str) -> float:
    """A length such as 8cm, in points."""
    found = re.fullmatch(r"\s*([\d.,]+)\s*(cm|mm|in|pt)\s*", text.lower())
    if not found:
        raise InputError(f"{text!r} is not a length; give a number and cm, mm, in or pt, as in 8cm")
    points = typed_number(found[1]) * POINTS[found[2]]
    if not SHORTEST <= points <= LONGEST:
        raise InputError(f"a width or height must be from 3cm to 200cm, not {text.strip()}")
    return points


def slide_range(text: str) -> range:
    """Slides such as 3 or 3-5."""
    found = re.fullmatch(r"\s*(\d{1,4})\s*(?:[-–]\s*(\d{1,4})\s*)?", text)
    if not found or not 0 < int(found[1]) <= int(found[2] or found[1]):
        raise InputError(f"{text!r} is not a slide's number or a range such as 3-5")
    return range(int(found[1]) - 1, int(found[2] or found[1]))
