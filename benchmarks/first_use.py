"""The command's first run, and its later ones."""

import os
import sys
from tempfile import mkdtemp

import pandas as pd

from benchmarks.harness import Run, command_seconds, duration
from benchmarks.simulated.clicks import SPARSE_FEATURES, click_log


def page(run: Run):
    n_narrow, n_wide = run.size((10_000, 20_000), (500, 500))
    yield (
        "Each command runs twice and is timed from start to exit, with every core at its disposal: "
        "first with an empty compile cache, then with the cache that it left. The logs are "
        f"simulated: `narrow.csv` has {n_narrow:,} events with d = 6 and K = 20, and `wide.csv` "
        f"has {n_wide:,} with d = {SPARSE_FEATURES}, all binary, and K = 30."
    )
    for name, shape in {"narrow": (n_narrow, 6, 20), "wide": (n_wide, SPARSE_FEATURES, 30)}.items():
        log = click_log(*shape)
        table = pd.DataFrame(log.contexts[:, 1:]).add_prefix("x")
        table = table.assign(arm=log.actions, click=log.rewards)
        table.to_csv(run.scratch / f"{name}.csv", index=False)
    rows = [("command", "first run", "its CPU time", "second run", "its CPU time")]
    unlimited = {key: value for key, value in os.environ.items() if "_NUM_THREADS" not in key}
    for command in (
        "demo",
        "evaluate narrow.csv --method replay --policy linucb --policy ucb",
        "evaluate narrow.csv",
        "evaluate wide.csv",
    ):
        variables = unlimited | {"REBANDIT_CACHE_DIR": mkdtemp(dir=run.scratch)}
        words = [sys.executable, "-m", "rebandit", *command.split()]
        first, second = (command_seconds(*words, cwd=run.scratch, env=variables) for _ in range(2))
        rows.append((f"`rebandit {command}`", *map(duration, first + second)))
    yield rows
