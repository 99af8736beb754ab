"""An evaluation as one self-contained page, for someone who has not read the docs."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.ticker import MaxNLocator

from rebandit._utils.files import write_text
from rebandit._utils.formatting import printable
from rebandit.reporting.story import Story
from rebandit.reporting.units import CLOSE, OPEN, label, unmarked


def save_page(report: dict[str, Any], path: Path) -> None:
    environment = Environment(
        loader=PackageLoader("rebandit.reporting", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    story = Story(report)
    low, high = story.axis
    room = 4 if len(story.units.value(low)) < 8 else 2  # for their labels, on a phone
    ticks = MaxNLocator(room, steps=[1, 2, 5, 10]).tick_values(low, high)
    story.axis = ticks[0], ticks[-1]
    environment.filters["label"] = label
    environment.filters["place"] = lambda value: f"{100 * story.place(value):.2f}%"
    title = f"{printable(Path(report['log']).name)}: {unmarked(story.opening().title)}"
    page = environment.get_template("page.html").render(story=story, title=title, ticks=ticks)
    write_text(page.replace(OPEN, "<bdi>").replace(CLOSE, "</bdi>") + "\n", path)
