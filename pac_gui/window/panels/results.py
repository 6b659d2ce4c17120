"""The panels beside the stage: this run, many runs, the chance of failure, and the risks."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QColor, QPalette, QResizeEvent
from PySide6.QtWidgets import QMenu, QPushButton, QScrollArea

from pac_model import Run
from pac_model.guarantee import gap_bound, guarantee
from pac_model.limits import TIE

from ...figures import FIGURES
from ...figures.charts import runs_sentence
from ...figures.facts import SWEEPS, Facts
from ...figures.stages import stage_for, stage_of
from ...figures.text import percent, run_verdict, share
from ...figures.theme import Theme
from ...live.lettering import font
from ...workspace import editing, guidance
from ...workspace.playback import RUN_COUNTS
from ...workspace.state import Workspace
from ..session import Session
from ..widgets import Fold, button, column, holding, menu_button, named, readout, reveal_folds, row
from .board import ChartView


def _risks(run: Run) -> str:
    scene, gap = run.scene, gap_bound(run.scene)
    about, sure = "about " * (not run.exact), percent(1 - scene.delta)
    lines = [
        "Error: wrong about the true target.",
        f"Risk {about}{share(run.risk)}: wrong on a fresh label.",
        f"Empirical risk {share(run.empirical_risk or 0)}: on the sample.",
        f"Their gap is at most {share(gap)}, {sure} sure." if gap else "No bound covers their gap.",
    ]
    if gap and gap >= 1:
        lines[-1] = f"Bound on their gap: {share(gap)}, no use yet."
    if scene.shifted:
        lines[0] = f"Error under the training density: {share(run.training_error)}."
    return "\n".join(lines)


def _details(facts: Facts) -> str:
    run, scene = facts.run, facts.run.scene
    stage, name = stage_for(scene), stage_of(scene.concept).target_name
    if not run.size:
        return f"The learner will guess {name} from them.\nIts error will be shown here."
    if not run.known:
        return ""
    if scene.noisy:
        return _risks(run)
    lines = [f"Mistakes on the sample: {run.mistakes:,} of {run.size:,}."]
    concept = scene.hypothesis_class  # every learner is consistent wherever it can be
    unfit = f"No hypothesis with k = {concept.k} fits" if concept.k else f"No {concept.noun} fits"
    misled = run.mistakes and not scene.own
    if not run.exact:
        low, high = map(share, run.error_interval)
        lines.append(f"An estimate: {low} to {high}, at 95%.")
    elif scene.shifted:
        lines[0] = f"{unfit}: {run.mistakes:,} of {run.size:,} wrong." if misled else lines[0]
        lines.append(f"Error under the training density: {share(run.training_error)}.")
    elif misled:
        lines.append(f"{unfit} the sample.")
    elif run.false_positive > TIE and run.false_negative > TIE:
        lines.append(f"False −: {share(run.false_negative)}; false +: {share(run.false_positive)}.")
    elif guarantee(scene).by_strips:
        hit, strips = run.strips_hit
        lines.append(
            f"{stage.strip_noun.title()}{'s' * (len(run.strips) > 1)} hit: {hit} of {strips}."
        )
    return "\n".join(lines)


class Results(QScrollArea):
    def __init__(self, session: Session, actions: dict[str, QAction]) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._session, self._verdict_colour = session, ""
        self.verdict, self.details = readout(bold=True), readout(2)
        self.verdict.setFont(font(25))
        self.verdict.setFixedHeight(33)
        self.start = named(QPushButton("▶  Draw samples", default=True), "Draw samples")
        self.start.clicked.connect(actions["play"].trigger)
        self.share, self.needed = readout(2), readout(3)
        self.charts = {
            name: ChartView(session, name) for name in ("error", "runs", "failure", *SWEEPS)
        }
        self.offer = button(actions["fewest"])
        counts = QMenu(self)
        for count in RUN_COUNTS:
            counts.addAction(f"{count:,} runs", partial(session.set, runs=count))
        counts.addSeparator()
        counts.addActions([actions["failed run"], actions["worst run"]])
        extras = menu_button("Runs", counts), button(actions["chain"], "Every link")
        headline = holding(row(self.start, self.verdict))
        headline.setFixedHeight(33)
        one = holding(column(headline, self.details, self.charts["error"], spacing=0))
        many = holding(column(self.share, self.charts["runs"], spacing=0))
        failure = holding(column(self.needed, self.charts["failure"], spacing=0))
        self.folds = {
            "error": Fold(actions["run panel"], "This run", one, holding(row(self.offer))),
            "runs": Fold(actions["runs panel"], "Many runs", many, extras[0]),
            "failure": Fold(actions["failure panel"], "Chance of failure", failure, extras[1]),
        }
        for name in SWEEPS:
            self.folds[name] = Fold(
                actions[f"{name} panel"], FIGURES[name], holding(column(self.charts[name]))
            )
        self.offer.setProperty("small", True)
        layout = column(*self.folds.values(), None, spacing=4)
        layout.setContentsMargins(4, 8, 12, 6)
        for index, (name, chart) in enumerate(self.charts.items()):
            chart.setMinimumHeight(84)
            layout.setStretch(index, 125 if name == "error" else 100)
        self.setWidget(holding(layout))
        reveal_folds(self)

    def resizeEvent(self, event: QResizeEvent) -> None:
        # Qt lays the panel out again for each new text, unless the label's size is fixed.
        for label in (self.verdict, self.details, self.share, self.needed):
            label.setFixedWidth(self.viewport().width() - 16)
        super().resizeEvent(event)

    def follow(self, space: Workspace, facts: Facts) -> None:
        run = facts.run
        waiting = "no hypothesis" if self._session.remote.problem else "learning…"
        self.start.setVisible(not run.size)
        self.verdict.setVisible(bool(run.size))
        self.verdict.setText(f"error {run_verdict(run)}" if run.known else waiting)
        self.details.setText(_details(facts))
        self.details.setFixedHeight(16 * (4 if run.scene.noisy else 2))
        unfit = run.mistakes and not run.scene.own  # a built-in learner fits whatever can be fitted
        self.offer.setVisible(bool(unfit and editing.fewest_mistakes(space)))
        shown = guidance.folds(space)
        for name in SWEEPS:
            self.folds[name].setVisible(name in shown)
        self.folds["error"].set_title(f"This run (no. {run.scene.run:,})")
        colour = Theme(space.theme)[
            "axis" if run.stale or not run.known else "error" if run.failed else "hit"
        ]
        if colour != self._verdict_colour:
            self._verdict_colour, palette = colour, self.verdict.palette()
            palette.setColor(QPalette.ColorRole.WindowText, QColor(colour))
            self.verdict.setPalette(palette)
        if self.folds["error"].is_open:
            self.charts["error"].follow(space, facts)
        self.follow_many(space, facts)

    def follow_many(self, space: Workspace, facts: Facts) -> None:
        many, failure, _, refusals = self._session.results
        for name in refusals:  # no update is coming, so the last chart would only mislead
            self.charts[name].show_figure(None)
        for name in SWEEPS:
            if self.folds[name].is_open and not self.folds[name].isHidden():
                self.charts[name].follow(space, facts)
        if self.folds["runs"].is_open:
            count, m = (many.runs, many.scene.m) if many else (space.runs, facts.run.scene.m)
            title = f"{count:,} runs at m = {m:,}" + "…" * (count < space.runs)
            said = (
                runs_sentence(many).replace(". ", ".\n")
                if many
                else refusals.get("runs", "Updating…")
            )
            if not facts.run.size:
                title, said = "Many runs", f"The errors of {space.runs:,} runs will pile up here."
            self.folds["runs"].set_title(title)
            self.share.setText(said)
            self.charts["runs"].follow(space, facts)
        else:
            self.folds["runs"].set_title("Many runs")
        if self.folds["failure"].is_open:
            estimate = f" From {failure.runs:,} runs." if failure and failure.runs else ""
            waiting = refusals.get("failure", "Updating…").capitalize()
            self.needed.setText(failure.sentence() + estimate if failure else waiting)
            self.charts["failure"].follow(space, facts)
