"""Whether the qualitative claims about Yahoo's logs hold on other real data. No verdict follows."""

from collections.abc import Callable, Iterator
from functools import partial

from rebandit_papers.audit.claims import Outputs
from rebandit_papers.audit.rules import Compared, Finding, Paired, Rules
from rebandit_papers.audit.yahoo import PORTION_CLAIMS, TABLE_CLAIMS
from rebandit_papers.presentation.names import LABELS
from rebandit_papers.yahoo.plan import TABLES

HOLDS, FAILS, UNSETTLED = "holds", "fails", "unsettled"
COLUMNS = ["on_other_data", "other_data_gives"]
_LABELLED = ("letter", "satimage")

Outcome = tuple[str, str]


def on_other_data(outputs: Outputs) -> dict[str, Outcome]:
    """For each claim, the outcome on web visits of its data's shape, and all that was measured."""
    if "differences" not in outputs.tables:
        return {}
    found = {}
    for claim, shape, test in _tests():
        word, measured = test(outputs, f"web_visits_{shape}")
        labelled = (f"on {name}: {test(outputs, name)[0]}" for name in _LABELLED)
        found[claim] = word, "; ".join([measured, *labelled])
    return found


def outcome(rules: Rules, rule: str, first: Compared, second: Compared) -> Outcome:
    """A claim fails only if the whole interval is against it, and not for want of runs."""
    found: Finding = getattr(rules, rule)(first, second)
    below, above = rules.much_higher(second, first).holds, rules.much_higher(first, second).holds
    refuted = {
        "higher": rules.higher(second, first).holds,
        "a_tenth_higher": not rules.allows_a_tenth(first, second),
        "no_lower": below,
        "similar": below or above,
    }
    return HOLDS if found.holds else FAILS if refuted[rule] else UNSETTLED, found.ours


def _tests() -> Iterator[tuple[str, str, Callable[[Outputs, str], Outcome]]]:
    for claim, (table, first, rule, others) in TABLE_CLAIMS.items():
        yield claim, TABLES[table], partial(_policies, first, rule, others)
    for claim, (_, *columns) in PORTION_CLAIMS.items():
        yield claim, "r6b", partial(_estimates, columns)


def _policies(
    first: str, rule: str, others: tuple[str, ...], outputs: Outputs, dataset: str
) -> Outcome:
    """On the true online reward: replay's test CTR estimates it, and is not paired as closely."""
    found = {name: _compare(outputs, dataset, rule, first, name) for name in others}
    word = min((word for word, _ in found.values()), key=[FAILS, UNSETTLED, HOLDS].index)
    return word, "; ".join(f"minus {LABELS[name]}: {text}" for name, (_, text) in found.items())


def _estimates(columns: list[tuple[str, str]], outputs: Outputs, dataset: str) -> Outcome:
    first, second = (f"{quantity} of {series}" for quantity, series in columns)
    return _compare(outputs, dataset, "higher", first, second)


def _compare(outputs: Outputs, dataset: str, rule: str, first: str, second: str) -> Outcome:
    row = outputs.rows("differences", dataset=dataset, first=first, second=second).iloc[0]
    sides = (Paired(row[f"{side}_mean"], row["se"], row["pairs"]) for side in ("first", "second"))
    return outcome(outputs.rules, rule, *sides)
