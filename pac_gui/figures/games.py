"""The stage of each game."""

from pac_model.box import Floats
from pac_model.guarantee import guarantee
from pac_model.run import Run
from pac_model.scene import Scene

from .rectangle import RectangleStage
from .stage import Stage
from .threshold import ThresholdStage

STAGES: dict[str, type[Stage]] = {"rectangle": RectangleStage, "threshold": ThresholdStage}


def stage(run: Run, other_runs: Floats | None = None) -> Stage:
    return STAGES[run.scene.concept](run, other_runs)


def bound_formula(scene: Scene) -> str:
    """The bound that covers the scene, as a label's mathematics; empty if none does."""
    kind, lecture = guarantee(scene).kind, STAGES[scene.concept].bound_formula
    if kind == "noisy":
        return lecture.replace("{ε}", "{ε(1−η)}")
    if kind == "consistent":  # the larger of its two terms
        if 2 / scene.delta > (13 / max(scene.epsilon, 1e-30)) ** 8:
            return r"m ≥ \frac{4}{ε} log_2 \frac{2}{δ}"
        return r"m ≥ \frac{32}{ε} log_2 \frac{13}{ε}"
    return lecture if kind == "lecture" else ""
