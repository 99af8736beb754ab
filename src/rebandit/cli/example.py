"""A simulated news site, whose log `rebandit demo` evaluates and whose truth it knows."""

from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from rebandit._utils import seeds
from rebandit._utils.files import write_text
from rebandit.checks import Floats
from rebandit.evaluation.simulate import simulate
from rebandit.policies.custom import as_policy
from rebandit.policies.uniform import Uniform
from rebandit.readers.read import read_log
from rebandit.reporting.assess import assess
from rebandit.service.train import train
from rebandit.specs.parse import always_spec, parse_policy

N_VISITS = 5000
_ONLINE_RUNS = 50
_ARTICLES = ("culture", "finance", "sport", "travel")
_DEVICES = ("desktop", "phone")
# Each article's log-odds of a click, over the features: constant, loyalty, desktop, phone.
_APPEAL = np.array(
    [[-2.6, 2.2, 0.0, 0.0], [-1.8, 0.4, 1.0, -1.0], [-1.4, -0.4, -1.0, 1.0], [-1.2, -1.4, 0.0, 0.0]]
)


def write_example(path: Path, seed: int = 0, n_visits: int = N_VISITS) -> None:
    """A CSV of visits, each shown an article at random."""
    rng = seeds.generator(seed, "example log")
    contexts, clicks = _visits(rng, n_visits)
    shown = rng.integers(len(_ARTICLES), size=n_visits)
    times = np.datetime64("2024-03-01T00:00:00") + rng.integers(1, 60, n_visits).cumsum()
    rows = (
        f"{time},{_ARTICLES[arm]},{click[arm]:.0f},{context[1]:.2f},{_DEVICES[int(context[3])]}\n"
        for time, arm, click, context in zip(times, shown, clicks, contexts, strict=True)
    )
    write_text("timestamp,action,click,loyalty,device\n" + "".join(rows), path)


def assess_example(path: Path, seed: int) -> dict[str, Any]:
    """The evaluation of the example log, with each estimate's `truth` from fresh visitors."""
    report, log = assess(path, seed=seed, progress=True), read_log(path)
    report["log"] = f"{path.name} (simulated)"
    runs = [_visits(seeds.generator(seed, "online", run), N_VISITS) for run in range(_ONLINE_RUNS)]
    contexts, clicks = map(np.concatenate, zip(*runs, strict=True))
    for result in report["results"]:
        policy = parse_policy(result["policy"])
        # Random play earns the mean of all the clicks, which spares compiling it.
        cold = trained = float(clicks.mean())
        if not isinstance(policy, Uniform):
            fresh, agent = policy.for_log(log), as_policy(train(policy, log, seed=seed))
            cold = fmean(simulate(fresh, *each, seed=run).value for run, each in enumerate(runs))
            trained = simulate(agent, contexts, clicks, seed=seed).value
        result["truth"], result["trained"]["truth"] = cold, trained
    logged, single = report["baselines"]
    earned = {always_spec(arm): float(clicks[:, at].mean()) for at, arm in enumerate(_ARTICLES)}
    logged["truth"] = logged["trained"]["truth"] = float(clicks.mean())
    single["truth"] = earned[single["policy"]]
    single["trained"]["truth"] = earned[single["trained"]["chosen"]]
    return report


def _visits(rng: np.random.Generator, n_visits: int) -> tuple[Floats, Floats]:
    """Each visitor's features, and whether they would click on each article."""
    phone = rng.random(n_visits) < 0.6
    contexts = np.column_stack([np.ones(n_visits), rng.random(n_visits).round(2), ~phone, phone])
    probabilities = 1 / (1 + np.exp(-contexts @ _APPEAL.T))
    return contexts, (rng.random(probabilities.shape) < probabilities).astype(float)
