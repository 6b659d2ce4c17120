"""ε or δ, by typing or on a logarithmic slider."""

import bisect

from pac_model.scene import Scene

from .document import Document
from .widgets import Item, NumberField, Slider, row, text

#: Round values from 0.001 to 0.5, about evenly spaced on a log scale.
STOPS = [
    round(digits * 10.0**power, 6)
    for power in (-4, -3, -2)
    for digits in (
        10,
        11,
        12,
        13,
        14,
        15,
        16,
        18,
        20,
        22,
        25,
        28,
        30,
        35,
        40,
        45,
        50,
        55,
        60,
        70,
        80,
        90,
    )
    if digits * 10.0**power <= 0.5
]


class ChanceControl:
    def __init__(self, document: Document, name: str, title: str) -> None:
        self._name, self._title = name, title
        self.field = NumberField(title, lambda value: document.edit(**{name: value}))
        self.slider = Slider(title)
        self.slider.setRange(0, len(STOPS) - 1)
        self.slider.moved.connect(
            lambda stop, gesture: document.edit(gesture, **{name: STOPS[stop]})
        )

    def rows(self) -> list[Item]:
        self.field.setFixedWidth(66)
        return [row(text(self._title, bold=True), None, self.field), self.slider]

    def follow(self, scene: Scene) -> None:
        value = getattr(scene, self._name)
        self.field.show_value(value)
        self.slider.setValue(bisect.bisect_left(STOPS, value))
