"""A report's policies and its decision, in plain words."""

import os
import shlex
from typing import Any

from rebandit._utils.formatting import listed, printable
from rebandit.reporting.units import Units, label, share

Entry = dict[str, Any]
RECOMMENDED, _NEARLY_ALL = "recommended", 0.9
_DESCRIPTIONS = {
    "always": "gives everyone the same arm",
    "page": "gives everyone the same page",
    "uniform": "chooses at random",
    "ucb": "learns which arms are best on average, and ignores who the person is",
    "hybridlinucb": "chooses for each person, from what is known of them and of the arms",
    "fixed": "chooses with the probabilities that you gave",
    **dict.fromkeys(
        ("linucb", "lints", "lingreedy", "epsilongreedy", "linprucb", "linprgreedy"),
        "chooses for each person, from what is known of them",
    ),
    "logged": "is the present policy, which made this log",
    "best_single_arm": "gives everyone the best single {choice}",
    "saved": "is a saved agent, scored as it stands",
    "own": "is your own code",
}


def policy_rows(report: Entry) -> list[Entry]:
    """The policies and baselines, as trained where the method tells, with a `name` and `kind`.

    The recommended one is first, and the rest follow from the best down. A void result ranks none.
    """
    from rebandit.specs.parse import names_agent  # too slow to import for --help

    rows = []
    for cold in (*report["results"], *report["baselines"]):
        row = cold | (cold["trained"] or {})
        kind = "saved" if names_agent(row["policy"]) else row.get("baseline")
        kind = kind or row["policy"].lower().partition("+")[0].partition(":")[0].strip()
        kind = kind if kind in _DESCRIPTIONS else "own"
        does = _DESCRIPTIONS[kind].format(choice="page" if report["slots"] > 1 else "arm")
        if report["floor"] and does.startswith("gives everyone"):
            does += ", apart from some random choices"
        if row["chosen"] and "baseline" not in row:
            does += f"; it is the best of {label(row['policy'])}"
        rows.append(row | {"name": row["chosen"] or row["policy"], "kind": kind, "does": does})
    # A given policy that is the best single arm stands for it, as in the decision.
    twin = next((row for row in rows[:-1] if row["name"] == rows[-1]["name"]), None)
    if twin and rows[-1]["kind"] == "best_single_arm":
        twin["does"] = rows.pop()["does"]
    if report["voided"]:
        return rows
    return sorted(rows, key=lambda row: (row["verdict"] != RECOMMENDED, -row["value"]))


def verdict(row: Entry) -> str:
    same = row["verdict"] != RECOMMENDED and row["difference_interval"] == [0, 0]
    return "the same" if same else row["verdict"] or ""


def candidate(report: Entry, rows: list[Entry]) -> Entry:
    """The policy to deploy, or else the one that came nearest."""
    return next(row for row in rows if report["decision"]["policy"] in (row["policy"], row["name"]))


def is_recent(rows: list[Entry]) -> bool:
    """Whether the log changes with time, so that only its later events were scored."""
    return any(row["method"] == "progressive_validation" for row in rows)


def usual(report: Entry) -> tuple[str, float]:
    """The arm or page of the largest segment, and the share of all the traffic that gets it."""
    arms = report["segments"][0]["arms"]
    part = sum(
        each["share"] * each["arm_share"] for each in report["segments"] if each["arms"] == arms
    )
    return listed([f"'{label(arm)}'" for arm in arms], 5), part


def lift(units: Units, gap: float, interval: list[float], base: Entry) -> str:
    """A gap to the `base`, also as a share of it where it is surely above 0."""
    if not gap:
        return "no lift."
    relative = (
        f" ({gap / base['value']:+z,.1%} in relative terms)" if base["interval"][0] > 0 else ""
    )
    return (
        f"a lift of {units.gap(gap, unit=' percentage points')}{relative}. The true lift is "
        f"probably within {units.gap(*interval)} (its {units.interval})."
    )


def advice(report: Entry, rows: list[Entry], units: Units) -> tuple[str, list[str]]:
    """A headline, and the sentences that explain it."""
    decision = report["decision"]
    if report["voided"]:
        return "Do not act on this result.", [
            "No policy is advised, because the figures cannot be trusted until this is put right:"
        ]
    if decision is None:
        return "This method cannot say which policy to use.", [
            f"The method {report['method']} gives no interval, that is, no measure of how far off "
            "a figure may be. For a decision, use --method auto."
        ]
    row, logged = candidate(report, rows), next(row for row in rows if row["kind"] == "logged")
    name = label(row["name"])
    earns = (
        f"Its {units.measure} is estimated at {units.value(row['value'])}, against the log's "
        f"{units.value(logged['value'])}: " + lift(units, row["lift"], row["lift_interval"], logged)
    )
    part = [
        f"The log changes along its length, so policies are scored on its last part alone. Its "
        f"{units.measure} is {units.value(logged['value'])} there, and "
        f"{units.value(report['baselines'][0]['value'])} over all its events."
    ] * is_recent(rows)
    if decision["action"] == "keep":
        return "Keep the present policy.", [
            "Nothing that was tried earns more than the policy that made the log.",
            f"The nearest is {name}, which {row['does']}. {earns}",
            *part,
        ]
    if decision["action"] != "deploy":
        place = "most promising" if row["lift"] > 0 else "nearest"
        low, high = row["lift_interval"]
        chance = " With several policies tried, that may be chance." * (low * high > 0)
        needed = decision["events_needed"]
        settled = (
            f"If that lift is real, a log of about {needed:,} events has an 80% chance of showing "
            f"it. This log has {report['events']:,}."
            if needed
            else "Even a much longer log of the same kind is not expected to settle it."
        )
        return "The log cannot tell what to deploy.", [
            "Nothing that was tried is shown to beat the present policy, so keep that for now.",
            f"The {place} is {name}, which {row['does']}. {earns}{chance}",
            *[settled] * (row["lift"] > 0),
            *part,
        ]
    sentences = [f"This policy {row['does']}. {earns}"]
    rivals = (each for each in rows if {each["policy"], each["name"]} & {*decision["rivals"]})
    if names := [label(each["name"]) for each in rivals if verdict(each) == "cannot tell"]:
        sentences.append(f"The log cannot tell it from {' or '.join(names)}.")
    sentences += part
    (arms, most), random = usual(report), report["exploration"]["share"]
    if most > max(0.5, _NEARLY_ALL * (1 - random)) and random < 1:
        sentences[0] = sentences[0].replace("of them.", "of them, but nearly all get the same.", 1)
        return f"Deploy {name}. It gives {arms} to {share(most)} of the traffic.", sentences
    return f"Deploy {name}{', a personalised policy' * (len(report['segments']) > 1)}.", sentences


def command(report: Entry) -> str:
    """Any command of the decision, with control characters spelt so that a shell restores them."""
    given = report["decision"] and report["decision"]["command"]
    return " ".join(map(_quoted, shlex.split(given or "")))


def _quoted(word: str) -> str:
    if printable(word) == word:
        return shlex.quote(word)
    plain = (
        chr(b) if 32 <= b < 127 and chr(b) not in "\\'" else rf"\{b:03o}" for b in os.fsencode(word)
    )
    return f"$'{''.join(plain)}'"
