"""Chou et al.'s curves, cells and claims on artificial data."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from rebandit.papers.audit.claims import Claim, Outputs, Trial
from rebandit.papers.audit.rules import Finding, every
from rebandit.papers.names import LABELS

Panel = Sequence[int]

_NAMES = {**LABELS, "linprucb_beta0": "LinPRUCB(α, 0, η)", "epsilongreedy": "ε-greedy"}
_ABLATIONS = ("linprucb_beta0_eta1", "linprucb_eta1")
_FIGURE3 = {"ball": "chou_fig3_as_stated", "uniform_length": "chou_fig3"}
_SHORT_CONTEXTS = "altered: contexts have a length from U(0, 1)"


def simulation_claims(outputs: Outputs) -> Iterator[Claim]:
    yield from _comparisons(outputs)
    yield from _mechanisms(outputs)
    yield from _ceiling(outputs)
    yield from _figure1(outputs)
    yield from _figure3(outputs)
    yield from _table3(outputs)


def _as_stated(outputs: Outputs, choice: str = "") -> str:
    return f"unstated: λ={outputs.config['chou2014']['ridge']:g}{choice and ', '}{choice}"


def _name(panel: Panel) -> str:
    return f"d={panel[0]}, K={panel[1]}"


def _runs(outputs: Outputs, law: str, panel: Panel, series: str, fraction: float = 1) -> pd.Series:
    """A value for each fresh seed."""
    keys = {"law": law, "d": panel[0], "K": panel[1], "series": series}
    rows = outputs.rows("chou_probes", **keys)
    if rows.empty:
        rows = outputs.rows("chou_runs", **keys, seeds="fresh", fraction=fraction)
    return rows.set_index("run")["value"]


def _comparisons(outputs: Outputs) -> Iterator[Claim]:
    rules, chou, audit = outputs.rules, outputs.config["chou2014"], outputs.config["audit"]
    signs = {"higher": "> 0", "much_higher": "≫ 0", "no_lower": "≳ 0", "similar": "≈ 0"}

    def compare(
        claim: str,
        source: str,
        first: str,
        rule: str,
        second: str,
        panels: Sequence[Panel] = chou["panels"],
        fraction: float = 1,
        choice: str = "",
        kind: str = "prose",
    ) -> Iterator[Claim]:
        def trial(law: str, reading: str) -> Trial:
            found = {
                _name(panel): getattr(rules, rule)(
                    *(_runs(outputs, law, panel, series, fraction) for series in (first, second))
                )
                for panel in panels
            }
            shown = {"Figure 1": "chou_fig1", "Table 3": "chou_table3"}.get(source, _FIGURE3[law])
            probed = bool(outputs.tables["chou_probes"]["series"].isin([first, second]).any())
            evidence = (shown, f"chou_runs_{law}", *["chou_probes"] * probed)
            return Trial(every(found, "panels"), reading, evidence)

        if panels:
            says = f"{_NAMES[first]} - {_NAMES[second]} {signs[rule]}"
            stated = trial("ball", _as_stated(outputs, choice))
            yield Claim(kind, claim, source, says, stated, trial("uniform_length", _SHORT_CONTEXTS))

    main = partial(compare, kind="main")
    early = {"fraction": audit["early"], "choice": f"early is t ≤ {audit['early']:g}·T"}
    claim = "LinPRUCB gathers more reward than LinUCB early on"
    yield from main(claim, "Figure 3", "linprucb", "higher", "linucb", **early)
    claim = "LinPRUCB ends better than or comparable to LinUCB"
    yield from main(claim, "Figure 3", "linprucb", "no_lower", "linucb")
    claim = "Over-estimation is needed: forgetting alone does worse"
    yield from main(claim, "Section 4", "linprucb", "higher", "linprucb_beta0")
    claim = "Forgetting is needed: over-estimation alone does worse"
    yield from main(claim, "Figure 3", "linprucb", "higher", "linprucb_eta1")
    for ablation in _ABLATIONS:
        for better in ("linucb", "lingreedy"):
            claim = f"{LABELS[ablation]} ends worse than {LABELS[better]}"
            yield from compare(claim, "Figure 3", better, "higher", ablation)
        claim = f"{LABELS[ablation]} also leads LinUCB early on"
        yield from compare(claim, "Figure 3", ablation, "higher", "linucb", **early)
    few, many = ([panel for panel in chou["panels"] if panel[1] == arms] for arms in (10, 30))
    for other in ("linprucb", "linucb"):
        claim = f"LinPRGreedy's reward is close to {LABELS[other]}'s at K=10"
        yield from main(claim, "Table 3", "linprgreedy", "similar", other, few)
    claim = "LinPRGreedy falls well behind LinUCB at K=30"
    yield from compare(claim, "Table 3", "linucb", "much_higher", "linprgreedy", many)
    claim = "LinUCB cannot afford to drop its uncertainty term"
    yield from compare(claim, "Section 5", "linucb", "much_higher", "lingreedy")
    claim, choice = "ε-greedy does better than LinGreedy", f"ε={audit['epsilon']:g}, not tuned"
    yield from compare(claim, "Section 2", "epsilongreedy", "higher", "lingreedy", choice=choice)
    claim = "Full information beats bandit feedback by a big gap"
    yield from main(claim, "Figures 1 and 3", "full_information", "much_higher", "linucb")
    noisy, figure1 = "full_information_noisy", [chou["fig1_panel"]]
    for claim, first, second in (
        ("Noise makes full information worse", "full_information", noisy),
        ("Noisy full information still beats bandit feedback", noisy, "linucb"),
    ):
        choice = _name(figure1[0])
        yield from compare(claim, "Figure 1", first, "higher", second, figure1, choice=choice)


def _mechanisms(outputs: Outputs) -> Iterator[Claim]:
    chou = outputs.config["chou2014"]
    panel = chou["fig2_panel"]
    reading = _as_stated(outputs, f"{_name(panel)}, the first {chou['fig2_steps']} steps")
    terms = (
        _runs(outputs, "ball", panel, f"uncertainty_{name}") for name in ("linucb", "linprucb")
    )
    yield Claim(
        "main",
        "LinPRUCB's uncertainty terms are smaller than LinUCB's",
        "Figure 2",
        "c - ĉ > 0",
        Trial(outputs.rules.higher(*terms), reading, ("chou_fig2", "chou_probes")),
    )

    def frozen(series: str, reading: str) -> Trial:
        moved = _runs(outputs, "ball", panel, series)
        finding = Finding(not moved.any(), f"{moved.mean():.1%} of the choices among them change")
        return Trial(finding, reading, ("chou_probes",))

    yield Claim(
        "prose",
        "With β=0 the arms that are not played keep their weights",
        "remark on (5)",
        "no change",
        frozen("moved", reading),
        frozen("moved_eta1", "altered: η=1, where (5) has η < 1"),
    )


def _ceiling(outputs: Outputs) -> Iterator[Claim]:
    rules, found = outputs.rules, {}
    for panel in outputs.config["chou2014"]["panels"]:
        published = outputs.rows("published_table3", d=panel[0], K=panel[1])["value"]
        oracle = _runs(outputs, "ball", panel, "oracle")
        if len(published):
            # A ceiling is a bound, so it gets no tolerance.
            holds = published.max() <= oracle.mean() + rules.half_width(oracle.sem())
            text = (
                f"published {published.max():.3f}, oracle {oracle.mean():.3f} ± {oracle.sem():.3f}"
            )
            found[_name(panel)] = Finding(bool(holds), text)
    trial = Trial(
        every(found, "panels"), "stated", ("chou_table3", "chou_sensitivity", "chou_runs_ball")
    )
    claim = "Table 3's rewards can be reached on the stated data"
    yield Claim("main", claim, "Table 3", "best entry ≤ the oracle's reward", trial)
    figure = outputs.rows("published_fig3", fraction=1, series="linucb")
    both = figure.merge(outputs.tables["published_table3"], on=["d", "K", "series"])
    found = {
        _name((row.d, row.K)): Finding(
            rules.number(row.value_y, row.plus_minus, row.value_x).holds,
            f"{row.value_y:.3f} against {row.value_x:.3f}",
        )
        for row in both.itertuples()
    }
    trial = Trial(every(found, "panels"), "stated", ("published_table3", "published_fig3"))
    claim = "Table 3 and Figure 3 come from the same data"
    yield Claim("main", claim, "Section 5", "LinUCB in the table ≈ in the figure", trial)


def _figure1(outputs: Outputs) -> Iterator[Claim]:
    panel = outputs.config["chou2014"]["fig1_panel"]
    keys = {"d": panel[0], "K": panel[1]}

    def trial(runs: pd.DataFrame, published: float, reading: str, *evidence: str) -> Trial:
        finding = outputs.rules.number(runs["value"].mean(), runs["value"].sem(), published)
        return Trial(finding, reading, evidence)

    for row in outputs.tables["published_fig1"].itertuples():
        finals = outputs.rows("chou_runs", **keys, series=row.series, seeds="paper", fraction=1)
        ball, short = (finals[finals["law"] == law] for law in ("ball", "uniform_length"))
        stated = trial(ball, row.value, _as_stated(outputs, _name(panel)), "chou_runs_ball")
        altered = trial(short, row.value, _SHORT_CONTEXTS, "chou_fig1", "chou_runs_uniform_length")
        if row.series == "full_information_noisy":
            reading = f"{_SHORT_CONTEXTS}, noise ±{outputs.config['audit']['loud_noise']:g}"
            loud = outputs.rows("chou_probes", series="loud_noise")
            altered = trial(loud, row.value, reading, "chou_fig1", "chou_probes")
        claim, says = f"Final reward of {LABELS[row.series]}", f"about {row.value:g}"
        yield Claim("curve", claim, "Figure 1", says, stated, altered)


def _figure3(outputs: Outputs) -> Iterator[Claim]:
    for (d, arms, series), published in outputs.tables["published_fig3"].groupby(
        ["d", "K", "series"], sort=False
    ):
        if [d, arms] in outputs.config["chou2014"]["panels"]:
            trials = [
                Trial(
                    outputs.match(
                        outputs.rows(name, d=d, K=arms, series=series), published, "fraction"
                    ),
                    reading,
                    (name, f"chou_runs_{law}"),
                )
                for name, law, reading in (
                    ("chou_fig3_as_stated", "ball", _as_stated(outputs)),
                    ("chou_fig3", "uniform_length", _SHORT_CONTEXTS),
                )
            ]
            says = f"ends at {published['value'].iloc[-1]:.3f}"
            claim = f"{LABELS[series]} at {_name((d, arms))}"
            yield Claim("curve", claim, "Figure 3", says, trials[0], trials[1])


def _table3(outputs: Outputs) -> Iterator[Claim]:
    setting = outputs.config["audit"]["sensitivity"]["chou2014"]["table3_reading"]["setting"]
    for cell in outputs.tables["published_table3"].itertuples():
        if [cell.d, cell.K] not in outputs.config["chou2014"]["panels"]:
            continue
        keys = {"d": cell.d, "K": cell.K, "series": cell.series}
        stated, altered = (
            outputs.rules.number(rows["value"].item(), rows["se"].item(), cell.value)
            for rows in (
                outputs.rows("chou_table3", **keys),
                outputs.rows("chou_sensitivity", **keys, setting=setting),
            )
        )
        yield Claim(
            "cell",
            f"{LABELS[cell.series]} at {_name((cell.d, cell.K))}",
            "Table 3",
            f"{cell.value:.3f} ± {cell.plus_minus:.3f}",
            Trial(stated, _as_stated(outputs), ("chou_table3", "chou_runs_ball")),
            Trial(altered, f"altered: {setting}", ("chou_sensitivity", "chou_sensitivity_runs")),
        )
