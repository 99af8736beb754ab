"""Pictures small enough to be stored in a notebook."""

from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

import PIL.Image
from IPython.display import Image

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_WIDTH, _COLOURS = 910, 64


def preview(source: "Path | Figure", description: str) -> Image:
    file: Path | BytesIO
    if isinstance(source, Path):
        file = source
    else:
        source.savefig(file := BytesIO(), dpi=200)
    with PIL.Image.open(file) as whole:
        picture = whole.convert("RGB")
    picture.thumbnail((_WIDTH, picture.height))
    # Median cut would spend the palette on shades of white, and miss the thin curves' colours.
    picture = picture.quantize(
        _COLOURS, PIL.Image.Quantize.MAXCOVERAGE, dither=PIL.Image.Dither.NONE
    )
    picture.save(saved := BytesIO(), "png", optimize=True)
    return Image(saved.getvalue(), alt=description)
