"""Beat the learner: drag a guess at a hidden target, then compare exact errors."""

import numpy as np

from pac_model.box import Box
from pac_model.edits import random_target
from pac_model.error import errors

from ..figures.games import STAGES
from ..figures.marks import Label, Mark, boxes, segment
from ..figures.text import share
from ..figures.threshold import C_TOP, LANE
from .document import Document
from .tools import BoxTool, Put

HIDDEN, REVEALED = (
    frozenset({"density", "samples"}),
    frozenset({"density", "samples", "target", "hypothesis"}),
)


class GuessTool(BoxTool):
    """One round. The document borrows its scene, so the user's own is never touched."""

    role = "grip"

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        domain = document.scene.domain
        self.guess = (
            domain.part((0.4, 0.6), (0.4, 0.6)) if domain.dims == 2 else domain.part((0.5, 1))
        )
        self.revealed = False

    def begin(self) -> None:
        scene = random_target(self.document.scene, np.random.default_rng())
        self.document.mask = HIDDEN
        self.document.borrow(scene.replace(m=5, title="", layers=REVEALED))

    def reveal(self) -> None:
        self.revealed = True
        self.document.set_mask(None)

    def words(self) -> tuple[str, ...]:
        if not self.revealed:
            return "The target is hidden. Drag your guess.", "→ adds a sample, and V reveals."
        run = self.document.run
        own = float(errors(run.scene, self.guess.array)[0])
        digits = next((d for d in range(3, 12) if share(own, d) != share(run.error, d)), 0)
        winner = "A tie." if not digits else "You win." if own < run.error else "The learner wins."
        yours, its = (share(error, digits or 3) for error in (own, run.error))
        return f"Your error: {yours}", f"The learner's: {its}", winner, "Ctrl+G plays again."

    def boxes(self) -> list[tuple[Box, Box, Put]]:
        def put(box: Box, _: object) -> None:
            self.guess = box

        return [] if self.revealed else [(self.guess, self.document.scene.domain, put)]

    def picture(self) -> list[Mark]:
        x = self.guess.lo[0]
        return [
            boxes("guess", self.guess)
            if self.guess.dims == 2
            else segment("guess", x, 2 * LANE, x, C_TOP)
        ]

    def labels(self) -> list[Label]:
        box = STAGES[self.document.scene.concept].extent(self.guess)
        spots = (
            [(*box.at(0, 0), 1, -1), (*box.at(0, 0), 1, 1)]
            if self.guess.dims == 2
            else [(box.lo[0], C_TOP, -1, 0), (box.lo[0], C_TOP, 1, 0)]
        )
        return [Label("guess", "your guess", spots, 1.1)]
