"""An evaluation as sections of plain text, which the terminal, the page and the plot all show."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rebandit._utils.formatting import WIDEST_CELL, listed, narrowed, printable
from rebandit.reporting import advice
from rebandit.reporting.advice import Entry
from rebandit.reporting.units import Units, label, share

_MOST_ARMS, _SUGGESTED_EXPLORATION = 10, 0.05
_WITHOUT_INTERVALS = {
    "replay": "Replay uses only the events at which a policy chose what the log shows, so a policy "
    "that learns has had only that many to learn from.",
    "bred": "BRED runs each policy from nothing on many reshuffled copies of the log, and uses the "
    "events at which it chose what the log shows.",
}


class Column(NamedTuple):
    """A `minor` column qualifies the one before it, and a page prints it under that one."""

    title: str
    cells: Sequence[str]
    minor: bool = False
    is_text: bool = False


class Section(NamedTuple):
    """Its parts, in the order shown. `marked` are rows of the table; `chart` has a row's bar."""

    title: str
    lead: Sequence[str] = ()
    items: Sequence[str] = ()
    table: Sequence[Column] = ()
    chart: Sequence[Entry] = ()
    notes: Sequence[str] = ()
    command: str = ""
    marked: Sequence[int] = ()
    tone: str = ""


class Story:
    def __init__(self, report: Entry) -> None:
        self.report, self.rows = report, advice.policy_rows(report)
        self.units, self.deploys = Units(report, self.rows), advice.deploys(report)
        self.advises = bool(report["decision"]) and not report["voided"]
        self.lesser = [each for each in report["warnings"] if each not in report["voided"]]
        self.logged = next((row["value"] for row in self.rows if row["kind"] == "logged"), None)
        ends: list[Any] = [
            end
            for row in self.rows
            for end in (*(row["interval"] or ()), row["value"], row.get("truth", row["value"]))
        ]
        self.axis = min(ends), max(ends)
        pages = f", in pages of {report['slots']} slots" * (report["slots"] > 1)
        self.size = f"{report['events']:,} events{pages}, {report['arms']:,} arms"

    def place(self, value: float) -> float:
        """Where a value lies on the chart, from 0 to 1."""
        low, high = self.axis
        return (value - low) / (high - low) if high > low else 0.5

    def sections(self) -> list[Section]:
        found = [self.opening(), self.policies(), self._arms()]
        if self.advises:
            found += [self._control(), self._segments(), self._exploration(), self._training()]
        found += [Section("Warnings", items=_safe(self.lesser), tone="warning"), self._reading()]
        return [each for each in found if each.lead or each.items]

    def opening(self) -> Section:
        report = self.report
        headline, lead = advice.advice(report, self.rows, self.units)
        count = f"{len(self.lesser)} warnings" if self.lesser[1:] else "warning"
        notes = [f"Read also the {count} near the end of this report."] * bool(self.lesser)
        tone = "void" if report["voided"] else "good" if self.deploys else "neutral"
        return Section(headline, lead, _safe(report["voided"]), notes=notes, tone=tone)

    def policies(self) -> Section:
        report, rows, units = self.report, self.rows, self.units
        slot = ": it fills a slot, which is one place on a page" * (report["slots"] > 1)
        lead = [
            "An arm is one of the things that can be shown or done, and a policy is a rule for "
            f"choosing among them. An event is one such choice{slot}. Each policy is named as "
            "the command spells it, with its settings."
        ]
        table = [_names("policy", [row["name"] for row in rows]), *self._values(rows)]
        notes = []
        if "truth" in rows[0]:
            table.append(Column("true value", [units.value(row["truth"]) for row in rows]))
            notes.append("This log is simulated, so each policy's true value is known.")
        if report["level"]:
            notes += [
                f"A {units.interval} is the range in which the true figure probably lies: it "
                f"misses in about {100 * (1 - report['level']):.3g} of 100 logs. A policy that "
                "learns is trained on this log, and scored on held-out events, which it did not "
                f"learn from{', among the latest of the log' * advice.is_recent(rows)}."
            ]
        else:
            table.append(Column("events used", [f"{row['accepted']:,}" for row in rows]))
            notes.append(_WITHOUT_INTERVALS[report["method"]])
        if self.advises:
            gaps = [units.gap(row["difference"]) for row in rows[1:]]
            spans = [units.gap(*row["difference_interval"], unit="") for row in rows[1:]]
            table += [
                Column("difference", ["", *gaps]),
                Column("its interval", ["", *spans], minor=True),
                Column("verdict", list(map(advice.verdict, rows)), is_text=True),
            ]
            notes.append(
                "Each difference and verdict is against the recommended policy, in the first row. "
                'Where the interval includes 0, either may be better: "cannot tell". These '
                "intervals are widened for the number of policies tried."
                + " A point is a percentage point: 5% to 6% is 1 point."
                * units.is_rate
            )
        title = "Figures not to be relied on" if report["voided"] else "What each policy would earn"
        return Section(title, lead, (), table, rows, notes, marked=[0] * self.advises)

    def _values(self, rows: list[Entry]) -> list[Column]:
        units = self.units
        return _filled(
            Column(units.measure, [units.value(row["value"]) for row in rows]),
            Column(units.interval, [units.values(row["interval"]) for row in rows], minor=True),
        )

    def _arms(self) -> Section:
        report, every = self.report, self.report["by_arm"] or []
        control = report["control"] and report["control"]["arm"]
        used = sorted(every, key=lambda arm: -(arm["recommended_share"] or 0))
        used = used[: max(_MOST_ARMS, report["slots"])]
        kept = [arm["arm"] for arm in used if (arm["recommended_share"] or 0) > 1 / len(every)]
        kept += [control, *(arm for each in report["segments"] or () for arm in each["arms"])]
        arms = [arm for at, arm in enumerate(every) if at < _MOST_ARMS or arm["arm"] in kept]
        names = [
            label(arm["arm"], WIDEST_CELL) + " (control)" * (arm["arm"] == control) for arm in arms
        ]
        table = _filled(
            Column("arm", names, is_text=True),
            *self._values(arms),
            Column("share of the log", [share(arm["share"]) for arm in arms]),
            Column("events", [f"{arm['events']:,}" for arm in arms], minor=True),
            Column("recommended share", [share(arm["recommended_share"]) for arm in arms]),
        )
        where = ", averaged over the slots" * (report["slots"] > 1)
        where += ", judged by the whole log" * advice.is_recent(self.rows)
        lead = (
            f"What each arm would earn if everyone got it{where}. The highest figures owe "
            "something to luck, which the table of policies allows for."
        )
        more = len(every) - len(arms)
        notes = [f"{more:,} more not shown: --json lists every arm."] * bool(more)
        return Section("The arms", [lead] * bool(arms), table=table, notes=notes)

    def _control(self) -> Section:
        control, units, lead = self.report["control"], self.units, []
        row = advice.candidate(self.report, self.rows)
        if control:
            which = "The recommended policy" if self.deploys else "The nearest rival"
            lead = [
                f"The control arm, {label(control['arm'])}, has a {units.measure} of "
                f"{units.value(control['value'])}."
            ]
            for each in self.rows[:1] if self.deploys else (self.rows[0], row):
                who = f"{which}, {label(row['name'])}," if each is row else "The present policy"
                gap = advice.lift(
                    units, each["control_lift"], each["control_lift_interval"], control
                )
                lead.append(f"{who} has {units.value(each['value'])}: {gap}")
        return Section("Against the control", lead)

    def _segments(self) -> Section:
        segments, units = self.report["segments"] or [], self.units
        rules = [" and ".join(label(part, 60) for part in each["rule"]) for each in segments]
        arms = [listed([label(arm, 40) for arm in each["arms"]], 5) for each in segments]
        table = [
            Column("who", [rule or "everyone" for rule in rules], is_text=True),
            Column("share", [share(each["share"]) for each in segments]),
            Column("mostly gets", arms, is_text=True),
            Column("how often", [share(each["arm_share"]) for each in segments], minor=True),
            *self._values(segments),
            Column("in the log", [units.value(each["logged"]) for each in segments]),
        ]
        lead = (
            "A summary of the recommended policy: each group's share of the traffic, what it most "
            "often gets, and what it earns on held-out events, beside what it earned in the log."
        )
        return Section("Who gets which arm", [lead] * bool(segments), table=table)

    def _exploration(self) -> Section:
        found, floor, units = self.report["exploration"], self.report["floor"], self.units
        why = "Exploring is choosing at random, so that the next log can test other policies too. "
        lead = []
        if found and found["share"]:
            cost, (low, high) = found["cost"], found["cost_interval"]
            lead = [
                f"{why}{share(found['share'])} of the traffic explores"
                + f", so that each arm keeps a chance of at least {100 * floor:g}% (--floor)"
                * bool(floor)
                + f". That changes the {units.measure} by {units.gap(-cost)} ({units.interval}: "
                f"{units.gap(-high, -low)}), which the figures above include."
            ]
        elif found:
            suggested = float(f"{_SUGGESTED_EXPLORATION / self.report['arms']:.1g}")
            lead = [
                f"{why}No traffic is set aside for it, so it costs nothing, but the next log may "
                f"be unable to judge any other policy. To have about "
                f"{share(suggested * self.report['arms'])} explore, and see the cost, evaluate "
                f"again with --floor {suggested:g}."
            ]
        elif floor:
            lead = [
                f"{why}With --floor {floor:g}, up to {share(floor * self.report['arms'])} of a "
                "trained policy's traffic explores. The figures above include what that costs."
            ]
        return Section("The traffic that explores", lead)

    def _training(self) -> Section:
        if self.deploys and self.rows[0]["kind"] == "saved":
            return Section("To use it", ["It is trained already: rebandit.load opens its file."])
        command = advice.command(self.report)
        lead = "This command saves the recommended policy, trained as it was scored, to a file."
        return Section("To train it", [lead] * bool(command), command=command)

    def _reading(self) -> Section:
        report = self.report
        lead = (
            "A feature is what a policy may know of a person. Check that each was known before the "
            "arm was chosen: a later one gives the outcome away, and inflates the figures. A "
            "propensity is the chance that the logged arm had of being chosen."
        )
        notes = [f"The method was {report['method']}, and the random seed {report['seed']}."]
        learners = [each for each in report["results"] if each["method"] == "posterior"]
        if learners and self.advises:
            earned = (
                f"{label(each['chosen'] or each['policy'])} {self.units.value(each['value'])}"
                for each in learners
            )
            notes.append(
                f"Started untrained, a policy pays for its own learning. Its {self.units.measure} "
                f"over the first {learners[0]['horizon']:,} events would be: {'; '.join(earned)}."
            )
        return Section("How the log was read", [lead], _safe(report["notes"]), notes=notes)


def _names(title: str, names: list[str]) -> Column:
    return Column(title, [label(name, WIDEST_CELL) for name in names], is_text=True)


def _filled(*columns: Column) -> list[Column]:
    return [column for column in columns if any(column.cells)]


def _safe(messages: list[str]) -> list[str]:
    return [printable(narrowed(message)) for message in messages]
