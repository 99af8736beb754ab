"""Chou et al.'s claims in prose about the artificial data, each with the paper's own qualifier."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from rebandit_papers.audit.chou_numbers import ChouCase, chou_curves, panel_name
from rebandit_papers.audit.claims import Claim, Outputs
from rebandit_papers.audit.rules import Finding, every
from rebandit_papers.series_names import SERIES_NAMES

_SIGNS = {"higher": "> 0", "much_higher": "≫ 0", "no_lower": "≳ 0", "similar": "≈ 0"}
_EVIDENCE = {"Figure 1": "chou_fig1", "Table 3": "chou_table3"}
_LEAD = ("linprucb", "higher", "linucb")
_NO_FORGETTING, _NEITHER = "linprucb_eta1", "linprucb_beta0_eta1"


def chou_claims(case: ChouCase) -> Iterator[Claim]:
    """Every claim that depends on the reading."""
    yield from _on_figure3(case)
    yield from _on_feedback(case)
    yield from _on_table3(case)
    yield from _on_figure2(case)
    yield from (curve.claim() for curve in chou_curves(case))


def _compare(
    case: ChouCase,
    kind: str,
    source: str,
    claim: str,
    comparison: tuple[str, str, str],
    panels: Sequence[Sequence[int]] = (),
    often: bool = False,
    early: bool = False,
) -> Claim:
    first, rule, second = comparison
    share = case.settings["early"] if early else 1

    def test() -> Finding:
        found = {
            panel_name(panel): getattr(case.rules, rule)(
                case.at(panel, first, share), case.at(panel, second, share)
            )
            for panel in panels or case.settings["panels"]
        }
        whole = every(found, "panels", case.rules.often if often else 1)
        return _never_behind(case, whole, first, second) if early and often else whole

    when = f" at t = {share:g}·T" if early else ""
    says = f"{SERIES_NAMES[first]} - {SERIES_NAMES[second]} {_SIGNS[rule]}{when}"
    return Claim(kind, claim, source, says, test, (_EVIDENCE.get(source, "chou_fig3"),))


def _never_behind(case: ChouCase, found: Finding, first: str, second: str) -> Finding:
    """The paper claims the early lead "for each (K, d)", so no panel may show the reverse."""
    behind = [
        panel_name(panel)
        for panel in case.settings["panels"]
        if case.rules.higher(
            *(case.at(panel, series, case.settings["early"]) for series in (second, first))
        ).holds
    ]
    if not behind:
        return found
    return found._replace(holds=False, ours=f"{found.ours}; behind at {' and '.join(behind)}")


def _on_figure3(case: ChouCase) -> Iterator[Claim]:
    main, prose = (partial(_compare, case, kind, "Figure 3") for kind in ("main", "prose"))
    claim = "LinPRUCB often gathers more reward than LinUCB early on"
    yield main(claim, _LEAD, often=True, early=True)._replace(evidence=("chou_fig3", "chou_lead"))
    yield prose("That early lead shows for each (d, K)", _LEAD, early=True)
    claim = "LinPRUCB ends better than or comparable to LinUCB"
    yield main(claim, ("linprucb", "no_lower", "linucb"))
    claim, says = "LinPRUCB is sometimes even better than LinUCB", "LinPRUCB - LinUCB > 0 somewhere"
    yield Claim("prose", claim, "Abstract", says, partial(_sometimes_better, case), ("chou_fig3",))
    claim = "Without forgetting, LinPRUCB often ends worse than LinUCB"
    yield main(claim, ("linucb", "higher", _NO_FORGETTING), often=True)
    claim = "Without over-estimation or forgetting, LinPRUCB often ends worse than LinUCB"
    yield main(claim, ("linucb", "higher", _NEITHER), often=True)
    for ablation in (_NEITHER, _NO_FORGETTING):
        claim = f"{SERIES_NAMES[ablation]} often ends worse even than LinGreedy"
        yield prose(claim, ("lingreedy", "higher", ablation), often=True)
        claim = f"{SERIES_NAMES[ablation]} also often leads LinUCB early on"
        yield prose(claim, (ablation, "higher", "linucb"), often=True, early=True)
    elsewhere = partial(_compare, case, "prose")
    claim = "Over-estimation is crucial: with forgetting alone, LinPRUCB does worse"
    crucial = ("linprucb", "much_higher", "linprucb_beta0")
    yield elsewhere("remark on (5)", claim, crucial, often=True)
    claim, lead = "LinPRGreedy shares LinPRUCB's early lead", ("linprgreedy", "higher", "linucb")
    yield elsewhere("Section 6", claim, lead, often=True, early=True)
    claim = "LinUCB cannot afford to drop its uncertainty term"
    yield elsewhere("Table 3", claim, ("linucb", "much_higher", "lingreedy"))
    claim = "ε-greedy generally does better than LinGreedy"
    yield elsewhere("Section 2", claim, ("epsilongreedy", "higher", "lingreedy"), often=True)


def _sometimes_better(case: ChouCase) -> Finding:
    found = {
        f"{panel_name(panel)} {when}": case.rules.higher(
            case.at(panel, "linprucb", share), case.at(panel, "linucb", share)
        )
        for when, share in (("early", case.settings["early"]), ("at the end", 1))
        for panel in case.settings["panels"]
    }
    return every(found, "cases", 1 / len(found))


def _on_feedback(case: ChouCase) -> Iterator[Claim]:
    main, prose = (partial(_compare, case, kind, "Figure 1") for kind in ("main", "prose"))
    full, noisy = "full_information", "full_information_noisy"
    panels = [case.settings["fig1_panel"]]
    claim = "Full information beats bandit feedback by a big gap"
    yield main(claim, (full, "much_higher", "linucb"), panels)
    yield prose("Noise makes full information worse", (full, "higher", noisy), panels)
    claim = "Noisy full information still beats bandit feedback"
    yield prose(claim, (noisy, "higher", "linucb"), panels)
    claim = "Full information does better than bandit feedback at each (d, K)"
    yield _compare(case, "prose", "Figure 3", claim, (full, "higher", "linucb"))


def _on_table3(case: ChouCase) -> Iterator[Claim]:
    rules, panels = case.rules, case.settings["panels"]
    on_table = partial(Claim, source="Table 3", evidence=("chou_table3",))
    if few := [panel for panel in panels if panel[1] == 10]:
        for kind, other in (("main", "linucb"), ("prose", "linprucb")):
            claim = f"LinPRGreedy's reward is close to {SERIES_NAMES[other]}'s at K=10"
            yield _compare(case, kind, "Table 3", claim, ("linprgreedy", "similar", other), few)

    for other in ("linucb", "linprucb"):
        claim = f"{SERIES_NAMES[other]} mostly earns more than LinPRGreedy"
        yield _compare(
            case, "prose", "Table 3", claim, (other, "higher", "linprgreedy"), often=True
        )

    def shortfall(*panel: int) -> np.ndarray:
        return case.at(panel, "linucb") - case.at(panel, "linprgreedy")

    def wider() -> Finding:
        found = {f"d={d}": rules.higher(shortfall(d, 30), shortfall(d, 10)) for d in sizes}
        return every(found, "sizes")

    if sizes := [d for d, _ in few if [d, 30] in panels]:
        claim = "LinPRGreedy falls further behind LinUCB at K=30 than at K=10"
        yield on_table("prose", claim, published="gap at K=30 - at K=10 > 0", test=wider)

    def all_cells() -> Finding:
        cells = [each for each in chou_curves(case) if each.source == "Table 3"]
        found = {each.name: each.match(each.published) for each in cells}
        whole = every(found, "cells")
        missed = ", ".join(name for name, each in found.items() if not each.holds)
        gap = float(np.mean([each.gap for each in found.values()] or [np.inf]))
        return Finding(
            whole.holds, whole.ours.partition(" (")[0] + f" (not {missed})" * bool(missed), gap
        )

    yield on_table("main", "One set-up gives all of Table 3", published="implied", test=all_cells)


def _on_figure2(case: ChouCase) -> Iterator[Claim]:
    def terms(late: bool) -> list[np.ndarray]:
        return [case.results.terms(name, late).mean(axis=1) for name in ("linucb", "linprucb")]

    def smaller() -> Finding:
        return case.rules.higher(*terms(late=False))

    def sooner() -> Finding:
        return case.rules.higher(np.subtract(*terms(late=False)), np.subtract(*terms(late=True)))

    claim = "LinPRUCB's uncertainty terms are generally smaller than LinUCB's"
    yield Claim("main", claim, "Figure 2", "c - ĉ > 0", smaller, ("chou_fig2",))
    claim = "Those terms are smaller especially in the early iterations"
    says = "c - ĉ over the figure's steps - at the end of the run > 0"
    yield Claim("prose", claim, "Figure 2", says, sooner, ("chou_fig2",))


def unsearched_claims(outputs: Outputs) -> Iterator[Claim]:
    """A step of algebra, and two published results that must agree whatever the set-up."""
    for row in outputs.tables["chou_moved"].itertuples():
        text = f"{row.value:.1%} of the choices among them change"
        reading = (
            "any: a step of algebra" if row.Index == 0 else "altered: η=1, where (5) has η < 1"
        )
        claim = "With β=0 the arms that are not played keep their weights"
        test = partial(Finding, row.value == 0, text)
        yield Claim("prose", claim, "remark on (5)", "no change", test, ("chou_moved",), reading)
    yield Claim(
        "main",
        "Table 3 and Figure 3 come from data generated in the same way",
        "Section 5",
        "a policy's cell ≈ the end of its curve",
        partial(_same_data, outputs),
        ("published_table3", "published_fig3"),
        "any: both numbers are the paper's",
    )


def _same_data(outputs: Outputs) -> Finding:
    ends = outputs.rows("published_fig3", fraction=1).rename(columns={"value": "end"})
    found = {
        f"{SERIES_NAMES[row.series]} at {panel_name((row.d, row.K))}": Finding(
            outputs.rules.number(row.value, row.plus_minus, row.end, row.bar).holds,
            f"{row.value:.3f} against {row.end:.3f}",
        )
        for row in outputs.tables["published_table3"].merge(ends).itertuples()
    }
    return every(found, "cells")
