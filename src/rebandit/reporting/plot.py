"""The figure of an evaluation: the estimates and their intervals, beside learning curves."""

import io
import warnings
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import font_manager, style
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from wcwidth import wcswidth

from rebandit._utils.files import atomic
from rebandit._utils.formatting import printable
from rebandit.reporting.advice import verdict
from rebandit.reporting.story import Story
from rebandit.reporting.units import unmarked

_FONT = "DejaVu Sans"  # it ships with matplotlib
_STYLE: list[Any] = [
    "seaborn-v0_8-whitegrid",  # so does this
    {"font.family": _FONT, "font.size": 9, "pdf.fonttype": 42, "svg.hashsalt": "rebandit"},
    # Labels are the user's: a pair of dollar signs in one is no formula.
    {"text.parse_math": False, "text.usetex": False, "axes.formatter.use_mathtext": False},
]
# Green is kept for a policy to deploy.
_GREEN, _GREY = "#00805e", "#444444"
_COLOURS = ("#0072b2", "#d55e00", "#cc79a7", "#e69f00", "#56b4e9", "#882255", "#332288", "#8c564b")
_MARKERS = "os^Dv<>"
_UNDATED: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
_WIDEST_LABEL = 52
# A mean of the first few steps says little, and would set the scale for the rest.
_SETTLED = 0.02


def save_plot(report: dict[str, Any], path: Path) -> None:
    """Draw the report in the format that the file's name ends in."""
    form, image, story = path.suffix[1:].lower(), io.BytesIO(), Story(report)
    names = [Path(report["log"]).name, unmarked(story.units.measure)]
    names += [row["name"] for row in story.rows]
    families, missing = _fonts_for(map(printable, names))
    # A character that no font has would be a box like any other. An SVG's viewer may have it.
    escapes = {ord(each): ascii(each)[1:-1] for each in missing if form != "svg"}
    log, measure, *labels = (_shortened(printable(name).translate(escapes)) for name in names)
    own = {"font.family": families, "svg.fonttype": "none" if missing else "path"}
    with style.context([*_STYLE, own]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        _draw(story, log, measure, labels).savefig(
            image, format=form, dpi=160, metadata=_UNDATED.get(form)
        )
    with atomic(path) as partial:
        partial.write_bytes(image.getvalue())


def _draw(story: Story, log: str, measure: str, labels: list[str]) -> Figure:
    report = story.report
    has_curves = all(report["curves"].values()) and not report["voided"]
    width = 4.2 * (1 + has_curves) + 0.07 * max(38, *map(wcswidth, labels))
    figure = Figure(figsize=(width, max(3.8, 1.5 + 0.42 * len(labels))), layout="constrained")
    panels = figure.subplots(1, 1 + has_curves, squeeze=False)[0]
    _draw_estimates(panels[0], story, labels)
    if has_curves:
        _draw_curves(panels[1], story)
    for axis in (panels[0].xaxis, *(panel.yaxis for panel in panels[1:])):
        axis.set_major_formatter(lambda value, _: story.units.tick(value))
        axis.set_label_text(measure)
    headline = "Deploy the policy in the first row." if story.deploys else story.opening().title
    caveat = " Read the report's warnings." * bool(report["warnings"])
    figure.suptitle(f"{headline}{caveat}\n{log}: {story.size}")
    return figure


def _look(story: Story, place: int) -> dict[str, Any]:
    colour = _GREY if "baseline" in story.rows[place] else _COLOURS[place % len(_COLOURS)]
    colour = _GREEN if story.deploys and not place else colour
    return {"color": colour, "marker": _MARKERS[place % len(_MARKERS)]}


def _draw_estimates(panel: Any, story: Story, labels: list[str]) -> None:
    if story.logged is not None:
        panel.axvline(story.logged, color=_GREY, linestyle=":", linewidth=1.2)
    for place, row in enumerate(story.rows):
        look = _look(story, place)
        if row["interval"]:
            panel.plot(row["interval"], [place, place], "|-", color=look["color"], linewidth=2)
        panel.plot(row["value"], place, markersize=7, **look)
        if "truth" in row:
            panel.plot(row["truth"], place, "kx")
    verdicts = [verdict(row) * story.advises for row in story.rows]
    lines = zip(labels, verdicts, strict=True)
    panel.set_yticks(range(len(labels)), ["\n".join(filter(None, each)) for each in lines])
    if story.advises:
        panel.axhspan(-0.5, 0.5, color=_look(story, 0)["color"], alpha=0.1, linewidth=0)
        panel.get_yticklabels()[0].set_fontweight("bold")
    heading = f"Estimates by {story.report['method']}, which gives no interval"
    if story.report["level"]:
        heading = f"Estimates with {story.units.interval}s"
    heading += "; × is the true value" * ("truth" in story.rows[0])
    panel.locator_params("x", nbins=5)
    panel.set(title=heading, ylim=(len(labels) - 0.5, -0.5))


def _draw_curves(panel: Any, story: Story) -> None:
    settled = []
    for place, row in enumerate(story.rows):
        look = _look(story, place)
        if "baseline" in row:
            panel.axhline(row["value"], linestyle=":", linewidth=1.2, **look)
            settled.append(row["value"])
            continue
        steps, values = (story.report["curves"][row["policy"]][key] for key in ("steps", "values"))
        settled += [v for step, v in zip(steps, values, strict=True) if step > _SETTLED * steps[-1]]
        # Markers are staggered, so that curves which coincide can all be seen.
        spacing = (0.03 + 0.25 * place / len(story.rows), 0.25)
        fine = np.linspace(steps[0], steps[-1], 200)
        panel.plot(fine, np.interp(fine, steps, values), lw=1.4, markevery=spacing, ms=5, **look)
    margin = 0.1 * (max(settled) - min(settled)) or 0.05 * abs(settled[0]) or 0.05
    panel.xaxis.set_major_formatter("{x:,.0f}")
    panel.locator_params("x", nbins=4, integer=True)
    panel.set(
        title="If started untrained: the mean so far",
        xlabel="events used" if story.report["method"] == "replay" else "events",
        ylim=(min(settled) - margin, max(settled) + margin),
    )


def _shortened(text: str) -> str:
    keep = len(text) * _WIDEST_LABEL // max(wcswidth(text), 1) // 2
    return text if wcswidth(text) <= _WIDEST_LABEL else f"{text[: keep - 1]}…{text[-keep:]}"


def _fonts_for(texts: Iterable[str]) -> tuple[list[str], set[str]]:
    """Families of installed fonts that cover the texts' characters, and those that none covers."""
    families, characters = [_FONT], set("".join(texts)) - {"\n"}
    missing = characters - _covered(font_manager.findfont(_FONT), characters)
    for path in sorted(font_manager.findSystemFonts(), key=_plainest_first) if missing else ():
        with suppress(OSError, RuntimeError):  # a damaged font, or one that cannot be scaled
            if covered := _covered(path, missing):
                font_manager.fontManager.addfont(path)
                families.append(FT2Font(path).family_name)
                missing -= covered
        if not missing:
            break
    return families, missing


def _covered(path: str, characters: set[str]) -> set[str]:
    font = FT2Font(path)
    return {each for each in characters if font.get_char_index(ord(each))}


def _plainest_first(path: str) -> tuple[bool, bool, str]:
    return "Regular" not in path, "Sans" not in path, path
