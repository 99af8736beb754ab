"""BRED's replicates for policies that learn, which the theorems do not cover, on the news model."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rebandit._utils import seeds
from rebandit.evaluation.bred_loop import tally_bred
from rebandit.evaluation.simulate import simulate
from rebandit_papers.environments.news import draw_news_model
from rebandit_papers.environments.sample import uniform_log
from rebandit_papers.nicol2014.news_runs import NewsStudy
from rebandit_papers.theory.replicates import summarise_replicates


def run_learners(study: NewsStudy, config: Mapping[str, Any], size: int, logs: int) -> pd.DataFrame:
    """One row for each log and learner. Every log has a model of its own."""
    rows, seed = [], study.seed
    linucb, ucb, *_ = study.named_policies().values()
    jitters = {
        ucb: {"UCB": 0.0},
        linucb: {"LinUCB, no jitter": 0.0, "LinUCB, jitter": config["jitter"] / size**0.5},
    }
    for index in range(logs):
        rng = seeds.generator(seed, "theory", "learners", size, index)
        model = draw_news_model(rng, **study.model)
        log = uniform_log(model.sample(size, rng), rng)
        samples = [model.sample(size, rng) for _ in range(config["online_runs"])]
        run_seed = seeds.derive(seed, "theory", "replicates", size, index)
        for policy, variants in jitters.items():
            online = [simulate(policy, each.contexts, each.rewards).value for each in samples]
            truth = {"T": size, "truth": np.mean(online), "true_spread": np.std(online, ddof=1)}
            for name, jitter in variants.items():
                tally = tally_bred(
                    policy, log, config["replicates"], jitter, run_seed, jitter_constant=True
                )
                rows.append(
                    {"policy": name, **truth, **summarise_replicates(*tally, config["level"])}
                )
    return pd.DataFrame(rows)
