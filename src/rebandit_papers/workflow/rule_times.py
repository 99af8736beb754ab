"""Where the workflow's time goes, from the benchmark file that each job leaves."""

from pathlib import Path

import pandas as pd


def rule_times(folder: Path, rules: list[str], since: float) -> pd.DataFrame:
    """Jobs, wall seconds and peak memory of each rule at its latest run, the slowest first.

    Files from before the time `since` are left out: an earlier version of the rules wrote them.
    """
    jobs = pd.concat(
        pd.read_csv(path, sep="\t").assign(rule=rule)
        for rule in rules
        for path in sorted((folder / rule).rglob("*.tsv"))
        if path.stat().st_mtime >= since
    )
    table = jobs.groupby("rule").agg(
        jobs=("s", "size"), seconds=("s", "sum"), longest=("s", "max"), peak_mb=("max_rss", "max")
    )
    table["share"] = table["seconds"] / table["seconds"].sum()
    return table.sort_values("seconds", ascending=False).reset_index()


def readable_rule_times(table: pd.DataFrame) -> pd.DataFrame:
    totals = {"jobs": "sum", "seconds": "sum", "longest": "max", "peak_mb": "max", "share": "sum"}
    rows = pd.concat([pd.DataFrame([{"rule": "all", **table.agg(totals)}]), table])
    return pd.DataFrame(
        {
            "rule": rows["rule"],
            "jobs": rows["jobs"].map("{:.0f}".format),
            "seconds": rows["seconds"].map("{:.0f}".format),
            "share": rows["share"].map("{:.1%}".format),
            "longest job, s": rows["longest"].map("{:.0f}".format),
            "peak memory, MB": rows["peak_mb"].map("{:.0f}".format),
        }
    )
