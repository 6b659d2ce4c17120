"""ε or δ, by typing or on a logarithmic slider."""

import bisect

from pac_model.scene import Scene

from ..session import Session
from ..widgets import Item, NumberField, Slider, row, text

#: Round values from 0.001 to 0.5, about evenly spaced on a log scale.
_DIGITS = (*range(10, 17), 18, 20, 22, 25, 28, *range(30, 61, 5), 70, 80, 90)
STOPS = [stop for n in (-4, -3, -2) for d in _DIGITS if (stop := round(d * 10.0**n, 6)) <= 0.5]


class ChanceControl:
    def __init__(self, session: Session, name: str, title: str) -> None:
        self._name, self._title = name, title
        self.field = NumberField(title, session.setter(name))
        self.slider = Slider(title)
        self.slider.setRange(0, len(STOPS) - 1)
        self.slider.moved.connect(lambda at, gesture: session.edit(gesture, **{name: STOPS[at]}))
        self.slider.sliderPressed.connect(lambda: session.set(sliding=True))
        self.slider.sliderReleased.connect(lambda: session.set(sliding=False))

    def rows(self) -> list[Item]:
        self.field.setFixedWidth(66)
        return [row(text(self._title, bold=True), None, self.field), self.slider]

    def follow(self, scene: Scene) -> None:
        value = getattr(scene, self._name)
        self.field.show_value(value)
        self.slider.setValue(bisect.bisect_left(STOPS, value))
