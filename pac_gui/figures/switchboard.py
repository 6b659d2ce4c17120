"""Turning layers on and off one at a time, in the window and in the export dialog."""

from pac_model.scene import Scene


class Switchboard:
    """The target takes the layers that are drawn from it away, and brings the same ones back."""

    def __init__(self) -> None:
        self._taken: frozenset[str] = frozenset()

    def toggled(self, scene: Scene, layer: str) -> Scene:
        if layer not in scene.layers:
            return scene.showing({layer, *(self._taken if layer == "target" else ())})
        hidden = scene.showing(hide={layer})
        if layer == "target":
            self._taken = scene.layers - hidden.layers
        return hidden
