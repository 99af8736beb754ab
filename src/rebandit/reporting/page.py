"""An evaluation as one self-contained page, for someone who has not read the docs."""

from base64 import b64encode
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from rebandit._utils.files import write_text
from rebandit._utils.formatting import printable
from rebandit.reporting import advice
from rebandit.reporting.plot import curves_as_svg, look_of
from rebandit.specs.parse import names_agent

_DESCRIPTIONS = {
    "always": "shows everyone this arm",
    "uniform": "picks an arm at random",
    "ucb": "learns which arm is best on average, and ignores the features",
    "hybridlinucb": "learns from the features of both the visitor and the arm",
    "fixed": "picks arms with given probabilities",
    **dict.fromkeys(
        ("linucb", "lints", "lingreedy", "epsilongreedy", "linprucb", "linprgreedy"),
        "learns which arm suits which visitor",
    ),
}
_BASELINES = {
    "logged": "what the policy that made the log earned",
    "best_single_arm": "shows everyone the arm that looks best",
}


def save_page(report: dict[str, Any], path: Path) -> None:
    environment = Environment(
        loader=PackageLoader("rebandit.reporting", ""),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=printable,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    digits, (headline, sentences) = advice.digits_of(report), advice.advice(report)
    environment.filters["plain"] = lambda value: f"{value:.{digits}f}"
    environment.filters["signed"] = lambda value: f"{value:+.{digits}f}".replace("-", "−")
    environment.filters["whole"] = "{:,}".format
    has_curves = all(report["curves"].values())
    page = environment.get_template("page.html").render(
        report=report,
        name=Path(report["log"]).name,
        headline=headline,
        sentences=sentences,
        command=advice.command(report),
        meaning=report["decision"] and advice.trained_meaning(report),
        level=report["level"] and f"{100 * report['level']:g}%",
        rows=_rows(report),
        curves=has_curves and b64encode(curves_as_svg(report)).decode(),
    )
    write_text(page + "\n", path)


def _rows(report: dict[str, Any]) -> list[dict[str, Any]]:
    """Each row with its words, and with its marks' places in percent of the chart's width."""
    shown = advice.leading_rows(report)
    ends = [end for row in shown for end in row["lift_interval"] or [row["lift"]]]
    least, span = min(0, *ends), max(0, *ends) - min(0, *ends)

    def place(value: float) -> str:
        return f"{3 + 94 * (value - least) / span if span else 50:.2f}"

    return [
        row
        | {
            "title": row["chosen"] or advice.title(row),
            "description": _described(row),
            "verdict": advice.verdict(row),
            "relative": advice.relative_lift(report, row).replace("-", "−"),
            "look": look_of(row),
            "zero": place(0),
            "at": place(row["lift"]),
            "span": list(map(place, row["lift_interval"] or ())),
            "baseline": row.get("baseline"),
        }
        for row in shown
    ]


def _described(row: dict[str, Any]) -> str:
    if row["chosen"]:
        return f"the best of {row['policy']}"
    if names_agent(row["policy"]):
        return "a saved agent, as it stands"
    kind = row["policy"].lower().partition("+")[0].partition(":")[0]
    return _BASELINES.get(row.get("baseline", "")) or _DESCRIPTIONS.get(kind, "")
