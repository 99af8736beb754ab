"""No text of a figure is printed under 7 pt."""

import re
import zlib

import pytest
from checkouts import ROOT

FIGURES = sorted((ROOT / "paper_outputs").glob("*/*.pdf"))


def font_sizes(pdf):
    streams = re.findall(rb"FlateDecode[^>]*>>\s*stream\n(.*?)endstream", pdf, re.DOTALL)
    pages = b"".join(zlib.decompressobj().decompress(stream) for stream in streams)
    return {float(size) for size in re.findall(rb"/F\d+ ([\d.]+) Tf", pages)}


@pytest.mark.parametrize("path", FIGURES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_figure_has_no_smaller_text(path):
    assert min(font_sizes(path.read_bytes())) >= 7


def test_the_article_prints_each_figure_at_its_own_width():
    text = "".join(path.read_text("utf-8") for path in (ROOT / "article").glob("*.typ"))
    assert re.findall(r"image\(.*, width: (\w+)\)", text) == ["7in"] * text.count("image(")
    boxes = (re.search(rb"/MediaBox \[ 0 0 (\S+)", path.read_bytes()) for path in FIGURES)
    assert {float(box[1]) for box in boxes} == {7 * 72}
