"""The one look of every figure: safe for colour-blind readers, legible in grey, 7 inches wide."""

import textwrap
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Any

import matplotlib as mpl
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, LogFormatter, NullFormatter

from rebandit._utils.files import PathLike, atomic
from rebandit_papers.presentation.names import label

PAGE_WIDTH = 7.0
GREY = "#666666"
# Okabe and Ito's palette, with darker tones of Paul Tol's where it runs out. A marker for each
# series keeps them apart without colour.
_LOOKS = {
    "linucb": ("#D55E00", "D"),
    "lingreedy": ("#E69F00", "v"),
    "linprucb": ("#0072B2", "s"),
    "linprgreedy": ("#332288", "^"),
    "linprucb_beta0_eta1": ("#009E73", "X"),
    "linprucb_eta1": ("#56B4E9", "*"),
    "full_information": ("#CC79A7", "o"),
    "full_information_noisy": ("#000000", "P"),
    "full_information_loud": ("#888888", "X"),
    "epsilongreedy": ("#999933", "<"),
    "lints": ("#882255", ">"),
    "ucb": ("#44AA99", "o"),
    "uniform": ("#888888", "p"),
    "random": ("#888888", "p"),
    "suplinucb": ("#661100", "d"),
    "suplinprucb": ("#117733", "h"),
    "replay": ("#AA4499", "o"),
    "bred": ("#DDAA33", "^"),
    "bred_no_jitter": ("#DDAA33", "^"),
    "bred_jitter": ("#004488", "s"),
    "bred_best": ("#DDAA33", "^"),
    "bred_windowed": ("#004488", "v"),
    "apart": ("#CC6677", "o"),
    "carried": ("#004488", "v"),
    "start_none": ("#0072B2", "s"),
    "start_linucb": ("#D55E00", "D"),
    "start_all": ("#009E73", "^"),
    "evaluate": ("#117733", "D"),
    "default": ("#000000", "^"),
    "nothing_better": ("#CC3311", "X"),
    "something_better": ("#888888", "o"),
    "oracle": ("#000000", "_"),
}
# For any other series, in the order in which a process meets them.
_SPARE_LOOKS = cycle(
    [("#000000", "p"), ("#882255", "h"), ("#117733", "<"), ("#999933", ">"), ("#332288", "d")]
)
_looks = defaultdict(_SPARE_LOOKS.__next__, _LOOKS)
PUBLISHED: dict[str, Any] = {"linestyle": (0, (3, 1.5)), "linewidth": 1.1, "alpha": 0.55}

# No text is smaller, and the article prints each figure at its own size.
SMALLEST_POINTS = 7
_CAPTION_CHARACTERS_PER_INCH = 18.5
_UNDATED: dict[str, dict[str, Any]] = {
    ".pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    ".png": {"Software": None},
}


def colour(series: str) -> str:
    return _looks[series][0]


def marker(series: str) -> str:
    return _looks[series][1]


def new_figure(
    rows: int = 1, columns: int = 1, height: float = 3.2, width: float = PAGE_WIDTH, **options: Any
) -> tuple[Figure, list[Axes]]:
    """A figure in the house style and its panels, row by row. `options` go to `subplots`."""
    sns.set_theme(
        context="paper",
        style="ticks",
        font="DejaVu Sans",
        font_scale=0.9,
        rc={
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.grid": True,
            "grid.color": "#EBEBEB",
            "legend.frameon": False,
            "lines.markersize": 4.5,
            "pdf.fonttype": 42,
        },
    )
    figure = Figure(figsize=(width, height), layout="constrained")
    return figure, list(figure.subplots(rows, columns, squeeze=False, **options).flat)


def draw_series(
    axes: Axes, series: str, x: Any, value: Any, se: Any = None, **options: Any
) -> None:
    """Our curve for a series, with a band of one standard error on each side."""
    look = {"color": colour(series), "marker": marker(series), "markeredgewidth": 0, **options}
    sns.lineplot(x=list(x), y=list(value), ax=axes, estimator=None, legend=False, **look)
    if se is not None:
        axes.fill_between(x, value - se, value + se, color=look["color"], alpha=0.18, linewidth=0)


def draw_published(axes: Axes, series: str, x: Any, value: Any) -> None:
    """The paper's curve for a series: the same colour, faint and dashed."""
    axes.plot(x, value, color=colour(series), zorder=1, **PUBLISHED)


def add_legend(
    figure: Figure,
    series: Iterable[str],
    published: bool = False,
    extra: Sequence[Any] = (),
    columns: int = 4,
) -> None:
    """One legend above all panels. `extra` are more handles, each with its label set."""
    handles = [
        Line2D([], [], color=colour(name), marker=marker(name), mew=0, label=label(name))
        for name in series
    ]
    if published:
        handles.append(Line2D([], [], color=GREY, label="as published", **PUBLISHED))
    figure.legend(handles=[*handles, *extra], loc="outside upper center", ncols=columns)


def _plain_powers(axes: Axes) -> None:
    """The exponents with which a logarithmic axis is labelled would be set too small."""
    large = EngFormatter(sep="")
    for axis in (axes.xaxis, axes.yaxis):
        if isinstance(axis.get_major_formatter(), LogFormatter):
            axis.set_major_formatter(lambda x, _: large(x) if x >= 1 else f"{x:g}")
            axis.set_minor_formatter(NullFormatter())


def _freeze_layout(figure: Figure) -> None:
    """The layout's solver varies in its last digits from run to run, which can change a pixel."""
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    for axes in figure.axes:
        left, bottom, width, height = (round(n, 4) for n in axes.get_position(original=True).bounds)
        axes.set_position((left, bottom, width, height))


def save_figure(figure: Figure, paths: Iterable[PathLike], caption: str) -> None:
    """Write the figure, with its caption under it and no timestamp, to each .pdf or .png path."""
    width, height = figure.get_size_inches()
    lines = textwrap.wrap(caption, int(width * _CAPTION_CHARACTERS_PER_INCH))
    room = len(lines) * SMALLEST_POINTS * 1.25 / 72 + 0.1
    figure.set_size_inches(width, height + room)
    share = room / (height + room)
    figure.set_layout_engine("constrained", rect=(0, share, 1, 1 - share))
    figure.text(
        0.01,
        0.05 / (height + room),
        "\n".join(lines),
        size=SMALLEST_POINTS,
        va="bottom",
        color="#333333",
        parse_math=False,
    )
    for axes in figure.axes:
        _plain_powers(axes)
    _freeze_layout(figure)
    for path in paths:
        with atomic(path) as partial, mpl.rc_context({"savefig.dpi": 200}):
            figure.savefig(partial, metadata=_UNDATED[partial.suffix])
