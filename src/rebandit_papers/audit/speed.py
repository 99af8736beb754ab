"""Chou et al.'s claims about time. Only the side of a ratio enters the audit, never a time.

They describe the authors' code. Our kernels can bear one out, but only their own times refute it.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations

import pandas as pd

from rebandit_papers.audit.claims import Claim, Outputs
from rebandit_papers.audit.rules import Finding, every
from rebandit_papers.presentation.names import LABELS

_READING = "unstated: our kernels, on simulated visits of the paper's shapes"

Ratio = Callable[[pd.DataFrame], dict[str, float]]
Rule = Callable[[float], Finding]


def _ratios(task: str, dataset: str, *pairs: tuple[str, str]) -> Ratio:
    def ratios(times: pd.DataFrame) -> dict[str, float]:
        seconds = times.loc[dataset, f"{task}_seconds"]
        return {
            f"{LABELS[over]} / {LABELS[under]}": seconds[over] / seconds[under]
            for over, under in pairs
        }

    return ratios


def _growth(task: str, *pairs: tuple[str, str]) -> Ratio:
    def ratios(times: pd.DataFrame) -> dict[str, float]:
        small, large = (_ratios(task, dataset, *pairs)(times) for dataset in ("r6a", "r6b"))
        return {f"{name} at d=136 over that at d=6": large[name] / small[name] for name in small}

    return ratios


def _selection_over_updating(times: pd.DataFrame) -> dict[str, float]:
    rows = times.loc["r6a"].loc[["linprucb", "linucb"]]
    ratios = rows["selection_seconds"] / rows["updating_seconds"]
    return {"selection / updating, the lesser of the two": ratios.min()}


def speed_claims(outputs: Outputs) -> Iterator[Claim]:
    rules = outputs.rules
    greedy = (("linucb", "linprgreedy"), ("linprucb", "linprgreedy"))
    ucbs = ("linprucb", "linucb")
    ours, published = (
        outputs.tables[name].set_index(["dataset", "series"]).sort_index()
        for name in ("policy_times", "published_yahoo")
    )

    def judged(
        claim: str,
        source: str,
        ratios: Ratio,
        rule: Rule,
        note: str = "",
        their_rule: Rule | None = None,
    ) -> Claim:
        """The `note` says where the `rule` for our times departs from the paper's words."""
        mine, theirs = (
            every({name: test(ratio) for name, ratio in ratios(times).items()})
            for times, test in ((ours, rule), (published, their_rule or rule))
        )
        finding = _unless_theirs(mine) if theirs.holds else mine
        says = "; ".join(f"{name}: {ratio:.3g}" for name, ratio in ratios(published).items())
        kind = "main" if claim.startswith("LinPRGreedy selects") else "prose"
        return Claim(kind, claim, source, says, lambda: finding, ("policy_times",), _READING + note)

    claim = "LinPRGreedy selects faster than LinUCB and LinPRUCB at d=6"
    note = "; the paper says much faster, but at d=6 fixed costs set the ratio's size"
    yield judged(claim, "Section 5", _ratios("selection", "r6a", *greedy), rules.slower, note)
    claim = "LinPRGreedy selects much faster than LinUCB and LinPRUCB at d=136"
    yield judged(claim, "Section 5", _ratios("selection", "r6b", *greedy), rules.much_slower)
    claim = "LinPRGreedy's lead in selection grows with d"
    yield judged(claim, "Section 5", _growth("selection", *greedy), rules.slower)
    claim = "LinPRGreedy updates its models faster than LinPRUCB"
    note = "; the two share one update, so only a large ratio of ours could be more than noise"
    ratios = _ratios("updating", "r6b", ("linprucb", "linprgreedy"))
    yield judged(claim, "Abstract", ratios, rules.much_slower, note, rules.slower)
    claim = "LinGreedy selects much faster than LinUCB at d=136"
    ratios = _ratios("selection", "r6b", ("linucb", "lingreedy"))
    yield judged(claim, "Section 2", ratios, rules.much_slower)
    claim = "LinPRUCB and LinUCB take similar times to select at d=6"
    yield judged(claim, "Section 4", _ratios("selection", "r6a", ucbs), rules.as_slow)
    claim = "LinPRUCB takes longer to update than LinUCB at d=6"
    yield judged(claim, "Section 4", _ratios("updating", "r6a", ucbs), rules.slower)
    claim = "LinPRUCB's extra updating time grows with d"
    yield judged(claim, "Section 4", _growth("updating", ucbs), rules.slower)
    claim = "LinPRUCB and LinUCB take longer to select than to update at d=6"
    yield judged(claim, "Section 4", _selection_over_updating, rules.slower)
    for dataset, source in (("r6a", "Tables 1 and 4"), ("r6b", "Tables 2 and 5")):
        for task in ("selection", "updating"):
            mine, theirs = (times.loc[dataset, f"{task}_seconds"] for times in (ours, published))
            claim = f"The order of the policies' {task} times, at the shape of {dataset.upper()}"
            says = ", ".join(f"{LABELS[name]} {seconds:g} s" for name, seconds in theirs.items())
            test = partial(_same_order, mine, theirs, rules.time_ratio)
            yield Claim("cell", claim, source, says, test, ("policy_times",), _READING)


def _same_order(ours: pd.Series, published: pd.Series, ratio: float) -> Finding:
    """Seconds belong to a machine and a program. Only what is much slower must still be slower."""
    pairs = [
        (a, b) for a, b in permutations(published.index, 2) if published[a] > ratio * published[b]
    ]
    turned = [f"{LABELS[a]} and {LABELS[b]}" for a, b in pairs if ours[a] <= ours[b]]
    text = f"{len(pairs) - len(turned)} of {len(pairs)} clear gaps have the published sign"
    return _unless_theirs(Finding(not turned, text + f" (not {'; '.join(turned)})" * bool(turned)))


def _unless_theirs(ours: Finding) -> Finding:
    """For a claim that the paper's own times bear out."""
    text = f"{ours.ours}. The paper's own times bear it out, and we lack its code"
    return ours if ours.holds else Finding(None, text)
