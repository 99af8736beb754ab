"""Pictures small enough to be stored in a notebook."""

from io import BytesIO
from pathlib import Path

import PIL.Image
from IPython.display import Image

_WIDTH, _COLOURS = 910, 64


def preview(file: Path | BytesIO, description: str) -> Image:
    with PIL.Image.open(file) as whole:
        picture = whole.convert("RGB")
    picture.thumbnail((_WIDTH, picture.height))
    # Median cut would spend the palette on shades of white, and miss the thin curves' colours.
    picture = picture.quantize(
        _COLOURS, PIL.Image.Quantize.MAXCOVERAGE, dither=PIL.Image.Dither.NONE
    )
    picture.save(saved := BytesIO(), "png", optimize=True)
    return Image(saved.getvalue(), alt=description)
