"""What the papers prove or argue but do not simulate, judged on simulations of our own."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from rebandit_papers.audit.claims import Claim, Outputs
from rebandit_papers.audit.nicol_prose import measures_variability, variability_claim
from rebandit_papers.audit.rules import Finding, Rules, every
from rebandit_papers.theory.bootstrap_findings import RANDOMISED
from rebandit_papers.theory.fault_findings import PLAYERS, SOUND

_OWN = "a simulated setting of our own"
_LONG_VERSION = ("Algorithm 3", "Lemma 4", "Appendix A", "bound (9)")
# For each claim: its kind, and a pattern for the checks that must all hold.
_REGRET = {
    "SupLinPRUCB's regret stays within bound (9)": ("theory", "bound9"),
    "SupLinPRUCB's regret stays within Theorem 3's bound": ("theory", "theorem3"),
    "The stages are disjoint and store only wide rounds": ("theory", "disjoint|stored_wide"),
    "A stage's members do not depend on its rewards": ("theory", "lemma1"),
    "The true mean lies within the width": ("theory", "lemma2.*"),
    "No partition outgrows its bound": ("theory", "lemma4.*"),
    "The best arm survives, and a round in stage s loses at most 2^(3-s)": (
        "theory",
        "best_arm|.*round_regret|elimination",
    ),
}
_BOOTSTRAP = {
    "For a fixed randomised policy, BRED's mean converges as 1/√T and its spread as 1/T": (
        "main",
        "mean_rate.*|spread_rate_limit",
    ),
    "For a fixed randomised policy, BRED is unbiased once B and T are large enough": (
        "theory",
        "bias_longest_log",
    ),
    "Expansion gains nothing for a deterministic fixed policy": (
        "prose",
        "expansion_deterministic",
    ),
    "The replicates have the spread of a fixed policy's CTR": (
        "main",
        "spread_ratio_fixed_randomised",
    ),
    "The replicates have the spread of a learner's CTR": (
        "prose",
        "spread_ratio_(ucb|linucb_jitter).*",
    ),
    "The replicates give a confidence region for a fixed policy's mean CTR": (
        "prose",
        "coverage_all_sizes",
    ),
    "The replicates give a confidence region for a learner's mean CTR": (
        "prose",
        "coverage_(ucb|linucb_jitter).*",
    ),
    "Even for a fixed policy, replay varies as a run of T/K steps": ("prose", "replay_variance"),
    "Replay is unbiased for a fixed policy": ("prose", "replay_bias"),
}


def regret_claims(outputs: Outputs) -> Iterator[Claim]:
    """Only those whose checks catch a broken algorithm."""
    for claim, (kind, pattern) in _REGRET.items():
        if _caught(outputs, pattern):
            bare = _claim(outputs, "chou_theory", kind, claim, pattern)
            test = partial(_with_faults, outputs, pattern)
            yield bare._replace(test=test, evidence=(*bare.evidence, "chou_faults"))


def silent_checks(outputs: Outputs) -> list[str]:
    return [claim for claim, (_, pattern) in _REGRET.items() if not _caught(outputs, pattern)]


def bootstrap_claims(outputs: Outputs) -> Iterator[Claim]:
    for claim, (kind, pattern) in _BOOTSTRAP.items():
        yield _claim(outputs, "nicol_theory", kind, claim, pattern)
    # Section 4 sets a deterministic policy aside.
    rows = outputs.rows("nicol_variability", policy=RANDOMISED)
    test = partial(measures_variability, outputs.rules, rows)
    yield variability_claim("a fixed policy", test)._replace(reading=f"unstated: {_OWN}")


def _checks(outputs: Outputs, table: str, pattern: str) -> pd.DataFrame:
    checks = outputs.tables[table]
    rows = checks[checks["check"].str.fullmatch(pattern)]
    if rows.empty:
        raise ValueError(f"{table} has no check that matches {pattern!r}")
    return rows


def _claim(outputs: Outputs, table: str, kind: str, claim: str, pattern: str) -> Claim:
    rows = _checks(outputs, table, pattern)
    says = "; ".join(f"{row.relation} {row.bound:g}" for row in rows.itertuples())
    source = rows["source"].iloc[0]
    source += ", long version" * (source in _LONG_VERSION)
    test, reading = partial(_all_hold, outputs.rules, rows), rows["reading"].iloc[0]
    reading += f"{':' if reading == 'unstated' else ';'} {_OWN}"
    return Claim(kind, claim, source, says, test, (table, f"{table}_runs"), reading)


def _caught(outputs: Outputs, pattern: str) -> list[str]:
    rows = _checks(outputs, "chou_faults", pattern)
    return [player for player in rows.loc[rows["fails"], "player"].unique() if player != SOUND]


def _with_faults(outputs: Outputs, pattern: str) -> Finding:
    found = _all_hold(outputs.rules, _checks(outputs, "chou_theory", pattern))
    beside = _checks(outputs, "chou_faults", pattern)
    fails = beside.loc[beside["player"] == SOUND, "fails"].any()
    caught = ", ".join(PLAYERS[player] for player in _caught(outputs, pattern))
    text = f"{found.ours}. {'Fails' if fails else 'Holds'} where it catches: {caught}"
    return Finding(found.holds and not fails, text)


def _all_hold(rules: Rules, rows: pd.DataFrame) -> Finding:
    return every({row.quantity: _finding(rules, row) for row in rows.itertuples()}, "checks")


def _finding(rules: Rules, row: Any) -> Finding:
    if row.relation == "=":
        return rules.number(row.value, row.se, row.bound, digits=4)
    if row.relation == "<=":
        # A proven bound gets no tolerance.
        return Finding(row.value <= row.bound, f"{row.value:.3g}")
    raise ValueError(f"no rule judges the relation {row.relation!r} of the check {row.check!r}")
