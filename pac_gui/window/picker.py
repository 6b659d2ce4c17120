"""Putting one of the many runs on the stage."""

import numpy as np

from pac_model.many import next_of

from ..figures.charts import histogram
from .background import Background
from .document import Document


class Picker:
    def __init__(self, document: Document, background: Background) -> None:
        self._document, self._background = document, background
        #: "failed" or "worst", while the runs that it will be picked from are being computed.
        self.waiting: str | None = None

    def answer(self) -> None:
        many = self._background.many
        if not (self.waiting and many and many.runs == self._background.runs):
            return
        which, self.waiting = self.waiting, None
        run = (
            int(many.errors.argmax())
            if which == "worst"
            else many.next_failed(self._document.scene.run)
        )
        if run is None:
            self._document.refused.emit(
                f"None of these {many.runs:,} runs fails. Try fewer samples."
            )
        else:
            self._document.look(run=run)

    def open_bar(self, error: float) -> None:
        """A run from the bar nearest this error; each further click brings the bar's next run."""
        many = self._background.many
        if not many:
            return
        edges, bars = histogram(many)
        filled = np.unique(bars)
        gaps = np.maximum(edges[filled] - error, error - edges[filled + 1])
        if gaps.min() <= edges[-1] / 40:
            runs = np.flatnonzero(bars == filled[gaps.argmin()])
            self._document.look(run=next_of(runs, self._document.scene.run), m=many.scene.m)
