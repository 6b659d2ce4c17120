"""Users' text in a font that DejaVu Sans has to hand over to."""

import io
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pypdf
import pypdfium2
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from fontTools.ttLib import TTFont

from pac_model import InputError
from pac_model.files.disk import replacing

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="run on Linux: it installs a font there"
)
LETTER = "\uf5a7"  # a private character, which no installed font has


def block_font(path):
    """A font with CFF outlines, as Noto Sans CJK has, whose one letter is a solid square."""
    builder, pen = FontBuilder(1000, isTTF=False), T2CharStringPen(1000, None)
    pen.moveTo((0, 0))
    for corner in ((900, 0), (900, 900), (0, 900)):
        pen.lineTo(corner)
    pen.closePath()
    names = [".notdef", "block"]
    builder.setupGlyphOrder(names)
    builder.setupCharacterMap({ord(LETTER): "block"})
    builder.setupCFF("BlockSans", {}, dict.fromkeys(names, pen.getCharString()), {})
    builder.setupHorizontalMetrics(dict.fromkeys(names, (1000, 0)))
    builder.setupHorizontalHeader(ascent=900, descent=-100)
    builder.setupNameTable({"familyName": "Block Sans", "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path)


@pytest.fixture
def export(tmp_path):
    """A fresh process each time, with a font folder and a matplotlib cache of its own."""
    (tmp_path / "fonts").mkdir()
    environment = os.environ | {"XDG_DATA_HOME": str(tmp_path), "MPLCONFIGDIR": str(tmp_path)}

    def run(title):
        command = [sys.executable, Path(__file__).parents[2] / "main.py", "export", "uniform"]
        command += ["--title", title, "-o", tmp_path / "a.pdf"]
        subprocess.run(command, env=environment, check=True, capture_output=True)
        return (tmp_path / "a.pdf").read_bytes()

    return run


def test_a_cff_font_is_embedded_as_what_it_claims_and_may_come_and_go(export, tmp_path):
    block_font(tmp_path / "fonts" / "gone.otf")
    export("fills the cache")
    (tmp_path / "fonts" / "gone.otf").rename(tmp_path / "fonts" / "new.otf")
    data = export(LETTER * 9)
    page = pypdf.PdfReader(io.BytesIO(data)).pages[0]
    assert LETTER * 9 in page.extract_text().replace(" ", "")
    for font in page["/Resources"]["/Font"].values():
        embedded = font["/DescendantFonts"][0]["/FontDescriptor"]["/FontFile2"].get_data()
        assert "glyf" in TTFont(io.BytesIO(embedded))
    with pypdfium2.PdfDocument(data) as pdf:
        title = np.asarray(pdf[0].render(scale=2).to_pil().convert("L"))[:36]
    assert (title < 60).sum() > 2000


def test_trouble_with_another_file_is_not_blamed_on_the_output(tmp_path):
    with pytest.raises(InputError, match=r"^\S*font\.ttf: no such"), replacing(tmp_path / "a.pdf"):
        (tmp_path / "font.ttf").read_bytes()
