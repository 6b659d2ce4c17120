"""A figure as TikZ source in the scene's own units, for an author to edit."""

import math
import re
import textwrap
from collections.abc import Iterator, Sequence

import numpy as np

from pac_model.arrays import Floats
from pac_model.limits import InputError

from ..figures.layout import TICK, Frame
from ..figures.marks import Dots, Figure, Heat, Line, Mark, Samples
from ..figures.text import tex
from ..figures.theme import HATCH_GAP, HATCH_WIDTH, MARKERS, STYLES, Theme
from .options import PRINT_WEIGHT
from .vector import MOST_MARKERS, bands, marker_size, printed_labels, simplified, split_samples

_OWN_MARKS = {"_": "pac minus", "s": "pac square", "D": "pac diamond", "^": "pac triangle"}
_MARKS = {"o": "*", "+": "+", "x": "x"} | _OWN_MARKS
_SYMBOLS = (
    "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu µmu νnu ξxi "
    "πpi ρrho σsigma τtau υupsilon φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi "
    "ΣSigma ΦPhi ΨPsi ΩOmega ≤leq ≥geq ≠neq ≈approx −mathord- ×times ·cdot ±pm ∞infty ℓell "
    "←leftarrow →to"
)
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "%&#_{}"}
    | {"$": r"{\char36}"}  # \$ would bring in a bitmap font
    | {entry[0]: f"$\\{entry[1:]}$" for entry in _SYMBOLS.split()}
    | {character: f"${character}$" for character in "<>|"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {'"': r"\texttt{\char34}", "`": r"\texttt{\char18}", "′": "$'$", "✓": r"\checkmark{}"}
)
_RAISED, _LOWERED = "⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "₊₋₀₁₂₃₄₅₆₇₈₉"
_SCRIPTS = str.maketrans(_RAISED + _LOWERED, "+-0123456789" * 2)
_TOO_MANY = f"TikZ holds at most {MOST_MARKERS:,} {{}}; hide them, or use .pdf"
_WRAP = textwrap.TextWrapper(100, "  ", "    ", break_long_words=False, break_on_hyphens=False)


def escape(text: str) -> str:
    """Plain text that LaTeX prints as it was typed."""
    text = re.sub(r"([-'])(?=\1)", r"\1{}", text.translate(_ESCAPES))
    text = re.sub(f"[{_RAISED}]+", lambda run: f"$^{{{run[0].translate(_SCRIPTS)}}}$", text)
    return re.sub(f"[{_LOWERED}]+", lambda run: f"$_{{{run[0].translate(_SCRIPTS)}}}$", text)


def _declare_marker(marker: str) -> str:
    steps = "".join(
        rf"\pgfpath{'lineto' if n else 'moveto'}{{\pgfqpoint{{{2 * x:g}\pgfplotmarksize}}"
        rf"{{{2 * y:g}\pgfplotmarksize}}}}"
        for n, (x, y) in enumerate(MARKERS[marker][0])
    )
    outline = rf"{steps}\pgfpathclose\pgfusepathqfillstroke"
    return rf"\pgfdeclareplotmark{{{_MARKS[marker]}}}{{{outline}}}%"


def tikz(figure: Figure, frame: Frame, theme: Theme, *, transparent: bool) -> str:
    return _Picture(figure, frame, theme).source(transparent=transparent)


class _Picture:
    def __init__(self, figure: Figure, frame: Frame, theme: Theme) -> None:
        self.figure, self.frame, self.theme = figure, frame, theme
        self.roles: dict[str, str] = {}
        self.colours = {"paper", "axis", "muted", "ink"}
        self.markers: set[str] = set()
        self.notes: list[str] = []
        self.offsets, self.units = zip(*map(self._fit, "xy", frame.view.ranges), strict=True)
        spans = np.divide(frame.view.size, self.units)
        self.digits = [4 - math.floor(math.log10(span)) for span in spans]

    def _fit(self, name: str, ends: tuple[float, float]) -> tuple[float, float]:
        """An origin and a unit that keep this axis within TeX's range and precision."""
        span, largest = ends[1] - ends[0], max(map(abs, ends))
        power = 10.0 ** math.floor(math.log10(span))
        far = largest / span * max(self.frame.page) > 8000
        offset = math.floor(ends[0] / power) * power if far else 0.0
        plain = span >= 0.5 and max(abs(end - offset) for end in ends) <= 8000
        unit = 1.0 if plain else power
        if offset or not plain:
            meaning = f"{offset:.15g} + {unit:g} {name}"
            self.notes.append(f"% To fit TeX's range, {name} stands for {meaning}.")
        return offset, unit

    def at(self, x: float, y: float, *, rough: bool = False) -> str:
        values = zip((x, y), self.offsets, self.units, self.digits, strict=True)
        shown = (
            np.format_float_positional(round((v - o) / u, d - rough) + 0.0, trim="-")
            for v, o, u, d in values
        )
        return f"({','.join(shown)})"

    def on_page(self, x: float, y: float) -> str:
        return self.at(*self.frame.to_data(x, y))

    def path(self, paths: Sequence[Floats], *, closed: bool, rough: bool = False) -> str:
        texts = []
        for path in (simplified(each, self.frame, 0.35 if rough else 0.08) for each in paths):
            (x, y), points = path, [self.at(*point, rough=rough) for point in path.T]
            if closed and len(x) == 4 and (x[0], x[1], y[0], y[2]) == (x[3], x[2], y[1], y[3]):
                texts.append(f"{points[0]} rectangle {points[2]}")
            else:
                texts.append(" -- ".join(points + ["cycle"] * closed))
        return " ".join(texts)

    def colour(self, name: str) -> str:
        self.colours.add(name)
        return "pac" + name.title().replace("_", "")

    def style(self, role: str, *, markers: bool = False) -> str:
        """The role's named style, which is defined at the top."""
        style, em, options = STYLES[role], self.frame.em * PRINT_WEIGHT, []
        if style.width:
            options += [f"draw={self.colour(style.stroke)}", f"line width={style.width * em:.2f}pt"]
        if style.dash:
            lengths = enumerate(dash * style.width * em for dash in style.dash)
            steps = (f"{('on', 'off')[n % 2]} {length:.2f}pt" for n, length in lengths)
            options.append(f"dash pattern={' '.join(steps)}")
        if style.fill:
            options += [f"fill={self.colour(style.fill)}", f"fill opacity={style.opacity:g}"]
        elif markers or style.opacity < 1:
            options.append("fill opacity=0" if markers else f"draw opacity={style.opacity:g}")
        if style.hatch and style.fill:
            options.append(self.hatching(self.colour(style.fill), style.hatch))
        if markers:
            options += ["only marks", f"mark={_MARKS[style.marker]}"]
            self.markers.add(style.marker)
            options += ["draw opacity=0"] * (not style.width)
        self.roles[role] = ", ".join(options)
        return f"pac {role}"

    def draw(self, mark: Mark) -> Iterator[str]:
        frame = self.frame
        if isinstance(mark, Heat):
            for shade, rings in bands(mark, frame.view, 8):
                fill = f"{self.colour('density')}!{100 * shade:.0f}!pacPaper"
                yield rf"\fill[{fill}] {self.path(rings, closed=True, rough=True)};"
        elif isinstance(mark, Samples):
            both = split_samples(mark, frame.view)
            if sum(dots.points.shape[1] for dots in both) > MOST_MARKERS:
                raise InputError(_TOO_MANY.format("samples"))
            for dots in both:
                yield from self.draw(dots)
        elif isinstance(mark, Dots):
            seen, style = frame.view.contains(mark.points), STYLES[mark.role]
            if seen.sum() > MOST_MARKERS:
                raise InputError(_TOO_MANY.format("rows"))
            scales = np.broadcast_to(mark.scale, seen.shape)[seen] * marker_size(frame)
            for scale in np.unique(scales.round(1)):
                points = mark.points[:, seen][:, scales.round(1) == scale]
                size = f"mark size={scale * style.size / 2:.2f}pt"
                size += f", line width={scale * style.width:.2f}pt" * bool(style.width)
                # TeX's memory holds a long list only in pieces.
                for first in range(0, points.shape[1], 500):
                    listed = " ".join(self.at(*point) for point in points.T[first : first + 500])
                    name = self.style(mark.role, markers=True)
                    yield rf"\path[{name}, {size}] plot coordinates {{{listed}}};"
        else:
            closed = not isinstance(mark, Line)
            paths = mark.paths if isinstance(mark, Line) else mark.rings
            faint = STYLES[mark.role].opacity < 1 and not STYLES[mark.role].fill
            for group in [[path] for path in paths] if faint or not paths else [paths]:
                yield rf"\path[{self.style(mark.role)}] {self.path(group, closed=closed)};"

    def axes(self) -> Iterator[str]:
        frame, view, tick = self.frame, self.frame.view, f"{TICK * self.frame.em:.1f}pt"
        yield rf"\draw[pac axis] {self.path(self.figure.border().paths, closed=False)};"
        marks = [(self.at(x, view.lo[1]), f"0pt,-{tick}", "below", t) for x, t in frame.x_ticks]
        marks += [(self.at(view.lo[0], y), f"-{tick},0pt", "left", t) for y, t in frame.y_ticks]
        for at, step, side, text in marks:
            yield rf"\draw[pac axis] {at} -- ++({step}) node[pac tick, {side}] {{{escape(text)}}};"
        for caption in frame.captions:
            options = f"text={self.colour(caption.colour)}" + ", rotate=90" * (not caption.upright)
            at = self.on_page(caption.x, caption.y)
            yield rf"\node[{options}] at {at} {{{escape(caption.text)}}};"

    def labels(self) -> Iterator[str]:
        leaders, rows = printed_labels(self.figure, self.frame)
        yield from (line for mark in leaders for line in self.draw(mark))
        for label, centre in rows:
            parts = enumerate(label.text.split("$"))
            text = "".join(f"${tex(part)}$" if n % 2 else escape(part) for n, part in parts)
            colour = self.colour(STYLES[label.role].stroke)
            yield rf"\node[pac label, text={colour}] at {self.on_page(*centre)} {{{text}}};"

    def hatching(self, colour: str, slope: int) -> str:
        """Drawn line by line: a TikZ library cannot be loaded safely from inside a figure.

        No style takes an argument, since a Beamer frame cannot hold a parameter.
        """
        em, (width, height) = self.frame.em * PRINT_WEIGHT, self.frame.box.size
        gap = 1.41 * HATCH_GAP * em
        first, last = -math.ceil(height / gap), math.ceil((width + height) / gap)
        pen = f"draw={colour}, solid, line width={HATCH_WIDTH * em:.2f}pt"
        start = rf"([xshift=\k*{gap:.2f}pt]path picture bounding box.south west)"
        line = f"{start} -- ++({slope * height:.0f}pt,{height:.0f}pt)"
        lines = rf"\foreach \k in {{{first},...,{last}}} {{{line}}}"
        return f"\n    path picture={{\\draw[{pen}]\n    {lines};}}"

    def source(self, *, transparent: bool) -> str:
        frame, marks = self.frame, [*self.figure.backdrop, *self.figure.marks]
        page = f"{self.on_page(0, frame.page[1])} rectangle {self.on_page(frame.page[0], 0)}"
        body = [rf"\useasboundingbox {page};"]
        if self.theme.name == "dark" and not transparent:
            body.append(rf"\fill[pacPaper] {page};")
        body += [r"\begin{scope}", rf"\clip {self.path(frame.view.outline(), closed=True)};"]
        # Markers on the frame's edge stay whole, so those that come last are not clipped.
        clipped = (n for n, mark in enumerate(marks, 1) if not isinstance(mark, Dots | Samples))
        last = max(clipped, default=0)
        body += [line for mark in marks[:last] for line in self.draw(mark)]
        body += [r"\end{scope}", *(line for mark in marks[last:] for line in self.draw(mark))]
        body += [*self.axes(), *self.labels()]
        x, y = (f"{size:.5f}bp" for size in np.multiply(frame.scale, self.units))
        styles = {
            "axis": "draw=pacAxis, line width=0.5pt",
            "tick": r"text=pacMuted, inner sep=2pt, font=\fontsize{8}{10}\selectfont",
            "label": "fill=pacPaper, fill opacity=0.5, text opacity=1, inner sep=0.5pt",
        } | self.roles
        colours = {self.colour(name): self.theme[name][1:].upper() for name in sorted(self.colours)}
        lines = [
            r"% Made by PAC Lab. Needs \usepackage{tikz}; then \input this file.",
            *self.notes,
            r"\begingroup\providecommand{\checkmark}{\tikz\draw[line width=0.7pt, opacity=1]",
            r"  (0pt,2.8pt) -- (2pt,0pt) -- (6pt,6pt);}%",
            *map(_declare_marker, sorted(self.markers & _OWN_MARKS.keys())),
            *(rf"\definecolor{{{name}}}{{HTML}}{{{code}}}%" for name, code in colours.items()),
            rf"\begin{{tikzpicture}}[x={x}, y={y}, even odd rule,",
            r"  font=\fontsize{9}{11}\selectfont,",
            *(f"  pac {name}/.style={{{options}}}," for name, options in styles.items()),
            "]",
            *map(_WRAP.fill, body),
            r"\end{tikzpicture}\endgroup%",
        ]
        return "\n".join(lines) + "\n"
