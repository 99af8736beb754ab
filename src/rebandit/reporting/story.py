"""An evaluation as sections of plain text, which the terminal, the page and the plot all show."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from rebandit._utils.formatting import listed, narrowed, printable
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
_TERMS = {
    "propensit": "A propensity is the chance that the logged arm had of being chosen.",
    "uniform": "Uniform means that every arm has the same chance.",
    "effective sample": "An effective sample is how many events' worth of evidence a figure has.",
    "accepted": "Accepted events are those at which a policy chose what the log shows.",
    "one-hot": "One-hot coded means read as categories, not as numbers.",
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
    alert: str = ""
    command: str = ""
    marked: Sequence[int] = ()
    tone: str = ""


class Story:
    def __init__(self, report: Entry) -> None:
        self.report, self.rows = report, advice.policy_rows(report)
        self.units = Units(report, self.rows)
        self.advises = bool(report["decision"]) and not report["voided"]
        self.deploys = self.advises and report["decision"]["action"] == "deploy"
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
        else:
            found.append(self._exploration())
        found += [_messages("Warnings", [], self.lesser)._replace(tone="warning"), self._reading()]
        return [each for each in found if each.lead or each.items]

    def opening(self) -> Section:
        report = self.report
        headline, lead = advice.advice(report, self.rows, self.units)
        count = f"{len(self.lesser)} warnings" if self.lesser[1:] else "warning"
        alert = f"Read also the {count} near the end of this report." * bool(self.lesser)
        tone = "void" if report["voided"] else "good" if self.deploys else "neutral"
        return _messages(headline, lead, report["voided"])._replace(alert=alert, tone=tone)

    def policies(self) -> Section:
        report, rows, units = self.report, self.rows, self.units
        slot = ": it fills a slot, which is one place on a page" * (report["slots"] > 1)
        lead = [
            "An arm is one of the things that can be shown or done, and a policy is a rule for "
            f"choosing among them. An event is one such choice{slot}. Each policy is named as "
            "the command spells it, with its settings."
            + " The reward is minus the cost, so higher is better."
            * any("reward is minus" in note for note in report["notes"])
        ]
        names = [label(row["name"]) for row in rows]
        table = [Column("policy", names, is_text=True), *self._values(rows)]
        notes = []
        if "truth" in rows[0]:
            table.append(Column("true value", [units.value(row["truth"]) for row in rows]))
            notes.append("This log is simulated, so each policy's true value is known.")
        if report["level"]:
            notes += [
                f"A {units.interval} is the range in which the true figure probably lies: it "
                f"misses in about {100 * (1 - report['level']):.3g} of 100 logs. A policy that "
                "learns is trained on this log, and scored on held-out events, which it did not "
                "learn from."
            ]
        else:
            used = ["" if "baseline" in row else f"{row['accepted']:,}" for row in rows]
            table.append(Column("events used", used))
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
                "intervals may be wider than the lift's, to allow for the number of policies tried."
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
        kept = [control, *(arm for each in report["segments"] or () for arm in each["arms"])]
        arms = [arm for at, arm in enumerate(every) if at < _MOST_ARMS or arm["arm"] in kept]
        names = [label(arm["arm"]) + " (control)" * (arm["arm"] == control) for arm in arms]
        table = _filled(
            Column("arm", names, is_text=True),
            *self._values(arms),
            Column("share of the log", [share(arm["share"]) for arm in arms]),
            Column("events", [f"{arm['events']:,}" for arm in arms], minor=True),
            Column("recommended share", [share(arm["recommended_share"]) for arm in arms]),
        )
        where = ", averaged over the slots" * (report["slots"] > 1)
        lead = (
            f"What each arm would earn if everyone got it{where}. The highest figures owe "
            "something to luck, which the table of policies allows for."
        )
        whole = " These figures are for the whole log, and those above for its last part alone."
        lead += whole * advice.is_recent(self.rows)
        lead += " The last column is each arm's traffic under the recommendation." * self.deploys
        more = len(every) - len(arms)
        notes = [f"{more:,} more not shown: --json lists every arm."] * bool(more)
        return Section("The arms", [lead] * bool(arms), table=table, notes=notes)

    def _control(self) -> Section:
        control, units = self.report["control"], self.units
        if not control:
            return Section("")
        rival = advice.candidate(self.report, self.rows)
        when = " in the log's last part" * advice.is_recent(self.rows)
        lead = [
            f"The control arm is '{label(control['arm'])}'. Its {units.measure} is "
            f"{units.value(control['value'])}{when}."
            + " That counts a random arm wherever it was not on offer."
            * (control["offered"] < 1)
            + " A page can show it only once, so if it is a good arm, even the best "
            "page may earn less." * (self.report["slots"] > 1)
        ]
        compared = {"The present policy": self.rows[0], label(rival["name"]): rival}
        for who, row in ({"The recommended policy": rival} if self.deploys else compared).items():
            lift = advice.lift(units, row["control_lift"], row["control_lift_interval"], control)
            lead.append(f"{who} earns {units.value(row['value'])}: {lift}")
        return Section("The lift over the control", lead)

    def _segments(self) -> Section:
        segments, units = self.report["segments"] or [], self.units
        if len(segments) == 1:
            arms, most = advice.usual(self.report)
            gets = f"{share(most)} of the traffic gets {arms}" if most > 0.5 else "no arm dominates"
            gets = "every choice is random" if self.rows[0]["kind"] == "uniform" else gets
            return Section("Who gets which arm", [f"The policy singles out no group: {gets}."])
        rules = [" and ".join(label(part) for part in each["rule"]) for each in segments]
        usual = [listed([label(arm) for arm in each["arms"]], 5) for each in segments]
        often = [f"{share(each['arm_share'])} of the time" for each in segments]
        table = [
            Column("who", rules, is_text=True),
            Column("mostly gets", usual, is_text=True),
            Column("how often", often, minor=True),
            Column("share of traffic", [share(each["share"]) for each in segments]),
            *self._values(segments),
            Column("in the log", [units.value(each["logged"]) for each in segments]),
        ]
        lead = (
            "A summary of the recommended policy: what each group most often gets, and what it "
            "would earn on held-out events, beside what it earned in the log."
        )
        return Section("Who gets which arm", [lead] * bool(segments), table=table)

    def _exploration(self) -> Section:
        found, units, arms = self.report["exploration"], self.units, self.report["arms"]
        if not found:
            return Section("")
        row = advice.candidate(self.report, self.rows)
        again = "train" if row["kind"] == "saved" else "evaluate"
        if found["share"]:
            low, high = found["cost_interval"]
            change = units.gap(-found["cost"], unit=" percentage points")
            text = (
                f"Under {'this policy' if self.deploys else label(row['name'])}, "
                f"{share(found['share'])} of the traffic explores. Against "
                f"{'the best single choice' if row['kind'] == 'uniform' else 'not exploring'}, "
                f"that changes the {units.measure} by {change} "
                f"({units.interval}: {units.gap(-high, -low)}). The figures above include that."
            )
        else:
            floor = float(f"{_SUGGESTED_EXPLORATION / arms:.1g}")
            text = (
                "No traffic is set aside for it, so the next log may be unable to. To have about "
                f"{share(floor * arms)} explore, {again} again with --floor {floor:g}, the least "
                "chance that each arm keeps."
            )
        why = "Exploring is choosing at random, so that the next log can test other policies too."
        return Section("The traffic that explores", [f"{why} {text}"])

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
            "arm was chosen: a later one gives the outcome away, and inflates the figures."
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
        return _messages("How the log was read", [lead], report["notes"], *notes)


def _filled(*columns: Column) -> list[Column]:
    return [column for column in columns if any(column.cells)]


def _messages(title: str, lead: list[str], messages: list[str], *notes: str) -> Section:
    """The library's own messages, with the meaning of any term of art in them."""
    said = " ".join(messages).lower()
    terms = " ".join(meaning for term, meaning in _TERMS.items() if term in said)
    items = [printable(narrowed(message)) for message in messages]
    return Section(title, lead, items, notes=[*[terms] * bool(terms), *notes])
