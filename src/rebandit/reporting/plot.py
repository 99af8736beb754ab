"""The figure of an evaluation: the estimates and their intervals, beside learning curves."""

import io
import warnings
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib import font_manager, style
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.lines import Line2D
from wcwidth import wcswidth

from rebandit._utils.files import atomic
from rebandit._utils.formatting import printable
from rebandit.reporting.advice import leading_rows, ranked, title, verdict

_FONT = "DejaVu Sans"  # it ships with matplotlib
_STYLE: list[Any] = [
    "seaborn-v0_8-whitegrid",  # so does this
    {"font.family": _FONT, "font.size": 9, "pdf.fonttype": 42, "svg.hashsalt": "rebandit"},
    # Labels are the user's: a pair of dollar signs in one is no formula.
    {"text.parse_math": False, "text.usetex": False, "axes.formatter.use_mathtext": False},
]
_COLOURS = "#0072b2 #d55e00 #009e73 #cc79a7 #e69f00 #56b4e9 #882255 #999933 #332288 #8c564b"
_MARKERS = {"o": "●", "s": "■", "^": "▲", "D": "◆", "v": "▼", "<": "◀", ">": "▶"}
_UNDATED: dict[str, Any] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}
_LEADING: dict[str, Any] = {"linewidth": 2, "markersize": 7}
_COLD: dict[str, Any] = {"linewidth": 0.8, "markersize": 5, "markerfacecolor": "white"}
_TRUTH: dict[str, Any] = {"linewidth": 0, "markersize": 6, "marker": "x", "color": "black"}
_KEY: dict[str, Any] = {"color": "#444444", "marker": "o"}
_WIDEST_LABEL = 52
# A mean of the first few steps says little, and would set the scale for the rest.
_SETTLED = 0.02


class Look(NamedTuple):
    """How a row is marked. `sign` is the marker as text."""

    colour: str
    marker: str
    sign: str


def look_of(row: dict[str, Any]) -> Look:
    if row.get("baseline"):
        return Look("#444444", "o", "●")
    colours, place = _COLOURS.split(), row["rank"] - 1
    marker = list(_MARKERS)[place % len(_MARKERS)]
    return Look(colours[place % len(colours)], marker, _MARKERS[marker])


def save_plot(report: dict[str, Any], path: Path) -> None:
    """Draw the report in the format that the file's name ends in."""
    form, image = path.suffix[1:].lower(), io.BytesIO()
    names = [
        Path(report["log"]).name,
        *(row["chosen"] or title(row) for row in leading_rows(report)),
    ]
    families, missing = _fonts_for(map(printable, names))
    # A character that no font has would be a box like any other. An SVG's viewer may have it.
    escapes = {ord(each): ascii(each)[1:-1] for each in missing if form != "svg"}
    labels = [_shortened(printable(name).translate(escapes)) for name in names]
    own = {"font.family": families, "svg.fonttype": "none" if missing else "path"}
    with style.context([*_STYLE, own]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = _draw(report, labels[0], labels[1:])
        figure.savefig(image, format=form, dpi=160, metadata=_UNDATED.get(form))
    with atomic(path) as partial:
        partial.write_bytes(image.getvalue())


def curves_as_svg(report: dict[str, Any]) -> bytes:
    """The learning curves alone, which hold none of the user's text."""
    image = io.BytesIO()
    with style.context([*_STYLE, {"font.size": 11}]):
        figure = Figure(figsize=(6, 3.8), layout="constrained")
        _draw_curves(figure.subplots(), report)
        figure.savefig(image, format="svg", metadata=_UNDATED["svg"])
    return image.getvalue()


def _draw(report: dict[str, Any], log: str, labels: list[str]) -> Figure:
    has_curves = all(report["curves"].values())
    width = 4.2 * (1 + has_curves) + 0.07 * max(38, *map(wcswidth, labels))
    figure = Figure(figsize=(width, max(3.8, 1.5 + 0.42 * len(labels))), layout="constrained")
    panels = figure.subplots(1, 1 + has_curves, squeeze=False)[0]
    if has_curves:
        _draw_curves(panels[1], report)
        panels[1].set_title("Learning curves from cold, marked as on the left")
    _draw_estimates(panels[0], report, labels)
    caveat = " (read the warnings before you rely on this)" * bool(report["warnings"])
    figure.suptitle(f"{log}: {report['events']:,} events, {report['arms']:,} arms{caveat}")
    return figure


def _draw_curves(panel: Any, report: dict[str, Any]) -> None:
    results, settled = ranked(report), [each["value"] for each in report["baselines"][:1]]
    for value in settled:
        panel.axhline(value, color="#444444", linestyle=":", linewidth=1.2)
    for place, result in enumerate(results):
        look = look_of(result)
        steps, values = (report["curves"][result["policy"]][name] for name in ("steps", "values"))
        settled += [v for step, v in zip(steps, values, strict=True) if step > _SETTLED * steps[-1]]
        # Markers are staggered, so that curves which coincide can all be seen.
        spacing = (0.03 + 0.25 * place / len(results), 0.25)
        marks = {"marker": look.marker, "markevery": spacing, "markersize": 5}
        fine = np.linspace(steps[0], steps[-1], 200)
        panel.plot(fine, np.interp(fine, steps, values), color=look.colour, lw=1.4, **marks)
    margin = 0.1 * (max(settled) - min(settled)) or 0.05 * abs(settled[0]) or 0.05
    panel.xaxis.set_major_formatter("{x:,.0f}")
    panel.locator_params("x", nbins=5, integer=True)
    panel.set(
        xlabel="accepted events" if report["method"] == "replay" else "steps",
        ylabel="mean reward so far",
        ylim=(min(settled) - margin, max(settled) + margin),
    )


def _draw_estimates(panel: Any, report: dict[str, Any], labels: list[str]) -> None:
    shown = leading_rows(report)
    for row in filter(lambda row: row.get("baseline") == "logged", shown):
        panel.axvline(row["value"], color="#444444", linestyle=":", linewidth=1.2)
    for place, row in enumerate(shown):
        _draw_estimate(panel, row, place - 0.13 * bool(row["cold"]), _LEADING)
        if row["cold"]:
            _draw_estimate(panel, row["cold"], place + 0.17, _COLD)
    if report["decision"]:
        marks = {"trained": _KEY | _LEADING, "from cold": _KEY | _COLD}
        if "truth" in shown[0]:
            marks["truth"] = _TRUTH
        keys = [Line2D([], [], **own) for own in marks.values()]
        panel.figure.legend(keys, list(marks), loc="outside lower center", ncols=len(marks))
    verdicts = (verdict(row) and f"from cold: {verdict(row)}" for row in shown)
    lines = zip(labels, verdicts, strict=True)
    panel.set_yticks(range(len(shown)), ["\n".join(filter(None, each)) for each in lines])
    heading = f"Estimates by {report['method']}, which gives no interval"
    if report["level"]:
        heading = f"Estimates with {100 * report['level']:g}% intervals"
    panel.locator_params("x", nbins=6)
    panel.set(title=heading, xlabel="mean reward", ylim=(len(shown) - 0.5, -0.5))


def _draw_estimate(panel: Any, row: dict[str, Any], place: float, own: dict[str, Any]) -> None:
    colour, marker, _ = look_of(row)
    if row["interval"]:
        panel.plot(row["interval"], [place, place], "|-", color=colour, **own)
    panel.plot(row["value"], place, marker, color=colour, **own)
    if "truth" in row:
        panel.plot(row["truth"], place, **_TRUTH)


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
