"""The claims that rest on Yahoo's logs. On a stand-in nothing is compared with the papers."""

from collections.abc import Callable, Iterator
from functools import partial

import pandas as pd

from rebandit_papers.audit.claims import Claim, Outputs
from rebandit_papers.audit.rules import Estimate, Finding, every
from rebandit_papers.presentation.names import LABELS
from rebandit_papers.yahoo.plan import STAND_IN, TABLES

_COMPETITIVE = "LinPRUCB's test CTR is competitive with LinUCB's on R6A"
_PUBLISHED_PORTIONS = 630
_UCBS = ("linprucb", "linucb")
# Each with its table, a policy, a method of `Rules`, and the policies that it is compared with.
TABLE_CLAIMS = {
    _COMPETITIVE: ("table1", "linprucb", "no_lower", ("linucb",)),
    "LinPRUCB's test CTR is 10% above LinUCB's on R6A": (
        "table1",
        "linprucb",
        "a_tenth_higher",
        ("linucb",),
    ),
    "LinPRUCB's test CTR is comparable to LinUCB's on R6B": (
        "table2",
        "linprucb",
        "similar",
        ("linucb",),
    ),
    "LinGreedy has the best test CTR on R6B": ("table2", "lingreedy", "higher", _UCBS),
    "LinPRGreedy's test CTR is competitive on R6A": ("table4", "linprgreedy", "no_lower", _UCBS),
    "LinPRGreedy's test CTR is competitive on R6B": ("table5", "linprgreedy", "no_lower", _UCBS),
}
# Each in symbols, and as the quantity and method that should be the higher and the lower.
PORTION_CLAIMS = {
    "Replay underestimates UCB on small portions of R6B": (
        "truth - replay > 0",
        ("truth", "replay"),
        ("estimate", "replay"),
    ),
    "BRED is more accurate than replay on small portions of R6B": (
        "replay's error - BRED's > 0",
        ("mean_absolute_error", "replay"),
        ("mean_absolute_error", "bred"),
    ),
}


def _on_yahoo(
    outputs: Outputs,
    table: str,
    runs: str,
    says: tuple[str, str, str, str],
    test: Callable[[], Finding],
) -> Claim:
    if (outputs.tables[table]["data"] == STAND_IN).any():
        return Claim(*says, None, (table, runs), STAND_IN)
    return Claim(*says, test, (table, runs), outputs.tables[table]["reading"].iloc[0])


def _ctr(outputs: Outputs, table: str, series: str, stage: str = "testing") -> Estimate:
    row = outputs.rows(table, series=series).iloc[0]
    ctr = row[f"ctr_{stage}"]
    return Estimate(ctr, (ctr * (1 - ctr) / row[f"accepted_{stage}"]) ** 0.5)


def table_claims(outputs: Outputs) -> Iterator[Claim]:
    yield from _table_prose(outputs)
    # Tables 4 and 5 reprint rows of Tables 1 and 2.
    first_printed: dict[tuple[str, str], str] = {}
    for table, dataset in sorted(TABLES.items()):
        for series in outputs.tables[table]["series"]:
            first_printed.setdefault((dataset, series), table)
    for (dataset, series), table in first_printed.items():
        published = outputs.rows("published_yahoo", dataset=dataset, series=series).iloc[0]
        for stage in ("tuning", "testing"):
            ctr, ours = published[f"ctr_{stage}"], _ctr(outputs, table, series, stage)
            # The published replay has about as many accepted events as ours, and so the same error.
            test = partial(outputs.rules.number, *ours, ctr, ours.se)
            claim = f"{LABELS[series]} on {dataset.upper()}: {stage} CTR"
            says = ("cell", claim, f"Table {table[-1]}", f"{ctr:.3f}")
            yield _on_yahoo(outputs, table, f"{dataset}_runs", says, test)


def _table_prose(outputs: Outputs) -> Iterator[Claim]:
    def measure(table: str, first: str, rule: str, others: tuple[str, ...]) -> Finding:
        ctr, test = partial(_ctr, outputs, table), getattr(outputs.rules, rule)
        return every({f"minus {LABELS[other]}": test(ctr(first), ctr(other)) for other in others})

    for claim, (table, first, rule, others) in TABLE_CLAIMS.items():
        dataset = TABLES[table]
        ctrs = outputs.rows("published_yahoo", dataset=dataset).set_index("series")["ctr_testing"]
        says = ", ".join(f"{LABELS[name]} {ctrs[name]:.3f}" for name in (first, *others))
        stated = ("main" if claim == _COMPETITIVE else "prose", claim, f"Table {table[-1]}", says)
        test = partial(measure, table, first, rule, others)
        yield _on_yahoo(outputs, table, f"{dataset}_runs", stated, test)


def portion_claims(outputs: Outputs) -> Iterator[Claim]:
    on_r6b = partial(_on_yahoo, outputs, "nicol_fig3", "nicol_marks")
    marks = outputs.tables["nicol_marks"].dropna(subset="error")
    marks = marks.assign(mean_error=marks["error"], mean_absolute_error=marks["error"].abs())
    # Subsamples of a portion share its truth, so portions are the independent units.
    portions = marks.groupby(["series", "portion"]).mean(numeric_only=True)
    small = portions[portions["size"] <= portions["size"].median()].unstack("series")

    def higher(*columns: tuple[str, str]) -> Finding:
        both = small[list(columns)].dropna()
        return outputs.rules.higher(*(both[column] for column in columns))

    for claim, (says, *columns) in PORTION_CLAIMS.items():
        yield on_r6b(("main", claim, "Figure 3", says), partial(higher, *columns))
    count = outputs.tables["nicol_marks"]["portion"].nunique()
    says = f"about {_PUBLISHED_PORTIONS}"
    test = partial(outputs.rules.number, count, 0, _PUBLISHED_PORTIONS, digits=0)
    yield on_r6b(("prose", f"R6B has {says} portions of constant pool", "Section 6.2", says), test)
    for series, rows in outputs.tables["nicol_fig3"].groupby("series", sort=False):
        for column in ("mean_error", "mean_absolute_error"):
            claim = (
                f"{column.replace('_', ' ').capitalize()} of {LABELS[series]} by size of portion"
            )
            says = f"{rows[f'published_{column}'].iloc[-1]:.4f} over all sizes"
            measure = partial(_portion_curve, outputs, portions.loc[series], rows, column)
            yield on_r6b(("curve", claim, "Figure 3", says), measure)


def _portion_curve(
    outputs: Outputs, portions: pd.DataFrame, rows: pd.DataFrame, column: str
) -> Finding:
    # The last row is for all sizes together.
    ranges = rows.drop_duplicates("size_from").dropna(subset=column)
    ses = [
        portions.loc[portions["size"].between(low, high, "left"), column].sem()
        for low, high in zip(ranges["size_from"], ranges["size_to"], strict=True)
    ]
    return outputs.rules.curve(
        ranges[column], pd.Series(ses).fillna(0), ranges[f"published_{column}"]
    )
