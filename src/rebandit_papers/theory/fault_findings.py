"""Which check of the regret proof catches which broken player."""

import pandas as pd

from rebandit_papers.theory.regret_findings import (
    bound_findings,
    partition_findings,
    width_findings,
)

SOUND, RANDOM = "sound", "random"
PLAYERS = {
    SOUND: "SupLinPRUCB itself",
    RANDOM: "a random player",
    "no_forgetting": "no forgetting",
    "too_narrow": "widths too narrow",
    "too_wide": "widths too wide",
    "shared_rounds": "stages that share rounds",
    "wrong_elimination": "a wrong elimination",
}
# The others are about models and stages, which a random player lacks.
_ON_REGRET_ALONE = ("round_regret", "deep_round_regret", "bound9", "theorem3")


def faults_table(runs: pd.DataFrame, partitions: pd.DataFrame, delta: float) -> pd.DataFrame:
    """A row for each environment, player and check that applies, and whether it `fails`."""
    rows = []
    for (environment, player), block in runs.groupby(["world", "player"], sort=False):
        own = partitions[(partitions["world"] == environment) & (partitions["player"] == player)]
        findings = [*partition_findings(block, own), *width_findings(block, delta)]
        findings += bound_findings(block["regret"], block)
        rows += [
            (environment, player, each.check, each.source, each.quantity, each.value, each.bound)
            for each in findings
            if each.kind != "context" and (player != RANDOM or each.check in _ON_REGRET_ALONE)
        ]
    columns = ["world", "player", "check", "source", "quantity", "value", "bound"]
    table = pd.DataFrame(rows, columns=columns)
    return table.assign(fails=table["value"] > table["bound"])


def readable_faults(table: pd.DataFrame) -> pd.DataFrame:
    def cell(rows: pd.DataFrame) -> str:
        failing = rows.loc[rows["fails"], "world"]
        if failing.empty:
            return "passes"
        return "FAILS" if len(failing) == len(rows) else f"FAILS ({', '.join(failing)})"

    keys = ["source", "quantity"]
    groups = table.groupby([*keys, "player"], sort=False)[["world", "fails"]]
    cells = groups.apply(cell).unstack("player")
    wide = cells[list(PLAYERS)].rename(columns=PLAYERS).reset_index()
    return table[keys].drop_duplicates().merge(wide)
