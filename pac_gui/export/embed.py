"""The scene that a figure carries in its metadata."""

import base64
import re
import zlib

from pac_model.files.scene_file import dumps
from pac_model.limits import MAX_FILE_BYTES, InputError
from pac_model.scene import DEFAULT_LAYERS, Scene

CARRIERS = (".pdf", ".svg", ".png")
# One word of ASCII, which all three formats store as it is.
_TOKEN = re.compile(rb"pac-lab-scene:([\w=-]+):end")


def withheld(scene: Scene) -> str | None:
    """Why a figure must not carry this scene, if it must not."""
    if scene.own:
        return "it was made with your own learner, which no file carries"
    if scene.from_table:
        return "its density holds the rows of a table"
    if hidden := [layer for layer in DEFAULT_LAYERS if layer not in scene.layers]:
        return f"a default layer is hidden ({', '.join(hidden)}) and might be a secret"
    return None


def token(scene: Scene) -> str:
    packed = base64.urlsafe_b64encode(zlib.compress(dumps(scene).encode()))
    return f"pac-lab-scene:{packed.decode()}:end"


def extract(figure: bytes) -> str:
    """The scene file inside a figure."""
    found = _TOKEN.search(figure)
    if not found:
        raise InputError("this figure carries no scene: it hides a layer, or is not PAC Lab's")
    try:
        unpacker = zlib.decompressobj()
        text = unpacker.decompress(base64.urlsafe_b64decode(found[1]), MAX_FILE_BYTES)
        if not unpacker.eof:
            raise ValueError
        return text.decode()
    except (ValueError, zlib.error):
        raise InputError("the scene in this figure is damaged") from None
