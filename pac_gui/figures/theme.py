"""Colours by meaning, and the style of each role. Lengths are in ems of the figure's type."""

from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path

THEME_NAMES = ("light", "dark", "print")
# Colours of type have 7:1 contrast with the paper and the panel.
_COLOURS = {
    "paper": ("#ffffff", "#12161e", "#ffffff"),
    "panel": ("#f4f5f9", "#1a202b", "#ffffff"),
    "control": ("#ffffff", "#262e3c", "#ffffff"),
    "rule": ("#d3d8e2", "#3a4456", "#bbbbbb"),
    "axis": ("#9aa3b4", "#667187", "#000000"),
    "ink": ("#1b2230", "#f1f4f9", "#000000"),
    "muted": ("#4a5363", "#b2bccd", "#333333"),
    "density": ("#4b5b7c", "#9db0d6", "#666666"),
    "learned": ("#00529e", "#74b9ff", "#000000"),
    "learned_fill": ("#1f7ad6", "#4aa3ff", "#555555"),
    "error": ("#9c2d00", "#ff9a70", "#000000"),
    "error_fill": ("#d4470b", "#ff7a45", "#000000"),
    "hit": ("#005e48", "#56dbb4", "#000000"),
    "hit_fill": ("#00a383", "#17c9a0", "#999999"),
    "empty": ("#6f4a00", "#ffd35c", "#000000"),
    "empty_fill": ("#ffbe1a", "#ffc933", "#666666"),
    "other": ("#7d2490", "#e6a3f7", "#000000"),
    "other_fill": ("#a843c0", "#d27ef0", "#777777"),
}
DASHED, DOTTED, LONG = (3.2, 1.6), (1.0, 1.8), (7.0, 2.0, 1.5, 2.0)
BEAD = 1.6  # the width of the disc under a sample on the line
HATCH_GAP, HATCH_WIDTH = 0.55, 0.07


@dataclass(frozen=True)
class Style:
    """`stroke` also colours the role's labels. Dashes are in line widths."""

    stroke: str
    width: float = 0.0
    dash: tuple[float, ...] = ()
    fill: str | None = None
    opacity: float = 1.0  # of the fill, or of the stroke where there is no fill
    hatch: int = 0  # 1 for rising lines, −1 for falling
    marker: str = "o"
    size: float = 1.0
    shuns_labels: bool = True


#: Too faint, or too fleeting, for a label to step aside.
Quiet = partial(Style, shuns_labels=False)

STYLES = {
    "axis": Style("axis", 0.06),
    "note": Style("muted", 0.07),
    "leader": Style("muted", 0.06),
    "leader tip": Style("muted", fill="muted", size=0.3),
    "edge": Style("muted", 0.07, DOTTED),
    "bracket": Style("learned", 0.08),
    "density": Style("muted", 0.1, fill="density", opacity=0.16),
    "stem": Style("density", 0.12),
    "atom": Style("muted", fill="density", opacity=0.42, size=1.9),
    "row": Quiet("muted", fill="density", opacity=0.3, size=1.9),
    "test density": Quiet("other", 0.09, LONG),
    "test atom": Style("other", 0.09, size=1.9),
    "target": Style("ink", 0.18),
    "hole": Style("ink", 0.12),
    "hypothesis": Style("learned", 0.18, DASHED),
    "stale": Style("learned", 0.18, DASHED, opacity=0.35),
    "side": Quiet("ink", 0.08),
    "guess side": Quiet("other", 0.08),
    "wrong atom": Quiet("error", fill="error_fill", size=1.05),
    "centre": Style("learned", fill="learned", size=0.4),
    "margin": Style("learned", 0.07, DOTTED),
    "margin band": Quiet("learned", fill="learned_fill", opacity=0.13),
    "support": Style("learned", 0.16, marker="s", size=1.7),
    "loosest": Style("other", 0.18, DOTTED),
    "guess": Style("other", 0.2),
    "other runs": Quiet("learned_fill", 0.07, opacity=0.25),
    "disagreement": Quiet("other", fill="other_fill", opacity=0.17),
    "false negative": Quiet("error", fill="error_fill", opacity=0.07, hatch=1),
    "false positive": Quiet("other", fill="other_fill", opacity=0.12, hatch=-1),
    "strip": Quiet("hit", 0.07, DOTTED, "hit_fill", 0.12),
    "strip hit": Quiet("hit", 0.07, DOTTED, "hit_fill", 0.24),
    "strip empty": Quiet("empty", 0.07, DOTTED, "empty_fill", 0.46),
    "strip muted": Quiet("muted", 0.07, DOTTED, "density", 0.1),
    "gap": Quiet("other", 0.08, fill="other_fill", opacity=0.17),
    "gap in strip": Quiet("other", fill="other_fill", opacity=0.0, hatch=-1),
    "positive": Style("learned", 0.19, marker="+"),
    "negative": Style("ink", 0.19, marker="_", size=0.85),
    "positive bead": Style("learned", 0.08, fill="paper", size=BEAD),
    "negative bead": Style("axis", 0.08, fill="paper", size=BEAD),
    "newest": Quiet("learned_fill", 0.11, size=2.0),
    "flipped": Style("error", 0.11, marker="D", size=1.9),
    "placed": Style("other", 0.11, marker="s", size=1.55),
    "test right": Quiet("muted", fill="muted", opacity=0.55, size=0.24),
    "test wrong": Style("error", 0.13, marker="x", size=0.62),
    "handle": Quiet("ink", 0.11, fill="paper", marker="s", size=0.72),
    "chosen handle": Quiet("ink", 0.11, fill="ink", marker="s", size=0.72),
    "grip": Quiet("other", 0.13, fill="paper", size=0.9),
    "chosen grip": Quiet("other", 0.13, fill="other", size=0.9),
    "outline": Quiet("other", 0.09, DASHED),
    "trail": Quiet("other_fill", 0.6, opacity=0.4),
    "curve": Style("learned", 0.17),
    "interval": Quiet("learned", fill="learned_fill", opacity=0.2),
    "now": Style("learned", fill="learned", size=0.6),
    "reading": Style("ink", fill="ink", size=0.6),
    "limit": Style("error", 0.1, DASHED),
    "bound": Style("ink", 0.13),
    "worst": Style("muted", 0.11, DASHED),
    "missed": Style("hit", 0.13, LONG),
    "union": Style("other", 0.14, DOTTED),
    "runs within": Style("learned", fill="learned_fill", opacity=0.5),
    "runs above": Style("error", fill="error_fill"),
    "few runs within": Style("learned", fill="learned_fill", opacity=0.25),
    "few runs above": Style("error", fill="error_fill", opacity=0.45),
    "risk": Style("other", 0.17),
    "empirical risk": Style("learned", 0.17, DASHED),
    "risk spread": Quiet("other", fill="other_fill", opacity=0.14),
    "empirical risk spread": Quiet("learned", fill="learned_fill", opacity=0.14),
    "own risk": Quiet("other", 0.06),
    "own empirical risk": Style("learned", 0.06),
    "target's risk": Style("ink", 0.1, DOTTED),
    "cursor": Quiet("ink", 0.08),
    "held out": Style("hit", 0.08, fill="hit_fill", marker="^", size=1.1),
    "mistake": Style("error", 0.13, size=1.9),
    "witness": Style("learned", 0.18, DASHED, "learned_fill", 0.16),
    "reason": Style("error", 0.13, DASHED),
    "to blame": Style("error", 0.16, size=2.3),
    "cell": Quiet("axis", 0.06),
    "chosen cell": Quiet("ink", 0.18),
    "failed cell": Quiet("error", fill="error_fill", opacity=0.1),
    "cross": Quiet("error_fill", 0.09, opacity=0.7),
    "small witness": Quiet("learned_fill", 0.06, fill="learned_fill", opacity=0.22),
    "this run": Style("ink", 0.08, fill="ink", marker="^", size=0.9),
}


@dataclass(frozen=True)
class Theme:
    name: str

    def __getitem__(self, colour: str) -> str:
        return _COLOURS[colour][THEME_NAMES.index(self.name)]

    def rgb(self, colour: str) -> tuple[int, ...]:
        return tuple(bytes.fromhex(self[colour][1:]))

    def tint(self, colour: str, share: float) -> tuple[float, ...]:
        """This share of a colour on the paper, as red, green and blue from 0 to 1."""
        pairs = zip(self.rgb("paper"), self.rgb(colour), strict=True)
        return tuple((paper + share * (own - paper)) / 255 for paper, own in pairs)


#: The font of each kind of word on a slide.
PROSE_FONTS = {"text": "DejaVuSans", "bold": "DejaVuSans-Bold", "italic": "DejaVuSans-Oblique"}
PROSE_FONTS |= {"bold italic": "DejaVuSans-BoldOblique"}
PROSE_FONTS |= {"code": "DejaVuSansMono", "broken": "DejaVuSansMono"}


def font_file(name: str) -> Path:
    """One of matplotlib's fonts, which the window uses too, found without importing matplotlib."""
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    return Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / f"{name}.ttf"


#: The strokes of each marker but the circle, in a square of side 1 with y up.
MARKERS: dict[str, list[list[tuple[float, float]]]] = {
    "+": [[(-0.5, 0), (0.5, 0)], [(0, -0.5), (0, 0.5)]],
    "_": [[(-0.5, 0), (0.5, 0)]],
    "x": [[(-0.5, -0.5), (0.5, 0.5)], [(-0.5, 0.5), (0.5, -0.5)]],
    "s": [[(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]],
    "D": [[(0, -0.5), (0.5, 0), (0, 0.5), (-0.5, 0)]],
    "^": [[(-0.5, -0.5), (0.5, -0.5), (0, 0.5)]],
}
