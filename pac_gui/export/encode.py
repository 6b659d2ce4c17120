"""RGBA pictures to GIF and MP4, one at a time, so that memory does not grow with the film."""

from collections.abc import Iterator
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from pac_model.limits import InputError

CLEAR = 255  # the palette index of a pixel that has not changed
_OVERLAY = {"transparency": CLEAR, "disposal": 1, "include_color_table": True}
LARGEST_VIDEO = 4096, 2304  # the most that Windows decodes, and that H.264 level 5.1 holds
BT709 = 1  # its number in H.264, as a matrix, as primaries and as a transfer curve
Pixels = NDArray[np.uint8]
#: A picture, and the milliseconds for which it is shown.
Shot = tuple[Pixels, int]


def gif(shots: Iterator[Shot], path: Path) -> None:
    """Each frame holds only the pixels that changed, in a palette of its own."""
    shown = None
    with path.open("wb") as file:
        for picture, duration in shots:
            pixels = picture.view(np.uint32)[:, :, 0]
            changed = np.ones(pixels.shape, bool) if shown is None else pixels != shown
            changed[0, 0] |= not changed.any()  # a frame needs at least one pixel
            rows, columns = np.flatnonzero(changed.any(axis=1)), np.flatnonzero(changed.any(axis=0))
            window = slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
            patch = _indexed(pixels[window], changed[window])
            if shown is None:
                file.writelines(GifImagePlugin.getheader(patch.copy(), info={"loop": 0})[0])
            corner = int(columns[0]), int(rows[0])
            file.writelines(GifImagePlugin.getdata(patch, corner, duration=duration, **_OVERLAY))
            shown = pixels.copy()
        file.write(b";")


def _indexed(pixels: NDArray[np.uint32], changed: NDArray[np.bool_]) -> Image.Image:
    # Quantizing the distinct colours, not the pixels, keeps rare ones such as a label's.
    colours, back = np.unique(pixels[changed], return_inverse=True)
    strip = Image.fromarray(colours.view(np.uint8).reshape(1, -1, 4)).convert("RGB")
    nearest = np.asarray(strip.quantize(CLEAR, Image.Quantize.MEDIANCUT))[0]
    # Each entry takes its commonest colour, so that paper and flat fills stay exact.
    order = np.argsort(np.bincount(back), kind="stable")
    palette = np.zeros((256, 3), dtype=np.uint8)
    palette[nearest[order]] = np.asarray(strip)[0, order]
    indices = np.full(pixels.shape, CLEAR, dtype=np.uint8)
    indices[changed] = nearest[back]
    image = Image.fromarray(indices)
    image.putpalette(palette.tobytes())
    return image


def require_mp4() -> None:
    if not find_spec("av"):
        raise InputError("MP4 needs the optional PyAV package; install it with: pip install av")


def mp4(shots: Iterator[Shot], frame_ms: int, path: Path) -> None:
    import av
    from av.video.reformatter import ColorRange, Colorspace

    with av.open(str(path), "w", format="mp4") as container:
        stream = container.add_stream("libx264", rate=Fraction(1000, frame_ms))
        codec = stream.codec_context
        codec.pix_fmt = "yuv420p"  # the only one that slide software plays
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        codec.color_range = ColorRange.MPEG
        # More reference frames would take a large film past level 5.1.
        codec.options = {"crf": "18", "tune": "animation", "refs": "4", "threads": "1"}
        codec.options["x264-params"] = "cpu-independent=1"  # or the bytes can vary between runs
        for number, (picture, duration) in enumerate(shots):
            even = picture[: len(picture) // 2 * 2, : picture.shape[1] // 2 * 2].copy()  # for H.264
            if not number:
                size = np.array(even.shape[1::-1])
                fitting = size * min(1, *np.divide(LARGEST_VIDEO, size))
                codec.width, codec.height = (2 * round(side / 2) for side in fitting)
            frame = av.VideoFrame.from_ndarray(even, format="rgba").reformat(
                codec.width,
                codec.height,
                "yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
            )
            for _ in range(max(round(duration / frame_ms), 1)):
                frame.pts = None
                container.mux(stream.encode(frame))
        container.mux(stream.encode())
