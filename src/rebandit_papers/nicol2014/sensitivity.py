"""How Nicol et al.'s headline numbers move under other readings."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from rebandit_papers.nicol2014.news_runs import NewsStudy
from rebandit_papers.nicol2014.news_tables import with_errors


def reading_runs(
    study: NewsStudy, change: Mapping[str, Any], plan: Mapping[str, Any]
) -> pd.DataFrame:
    """Under one `change`: online curves, and each method's absolute error at one log size."""
    study = replace(
        study,
        model={**study.model, **change.get("model", {})},
        ridge=change.get("ridge", study.ridge),
        policies=["linucb", f"ucb_{change.get('bonus', plan['bonus'])}"],
    )
    logs, size = range(plan["logs"]), [plan["size"]]
    bandwidths = {"bred_no_jitter": 0, "bred_jitter": plan["jitter"]}
    errors = with_errors(
        study.offline(logs, size, bandwidths, plan["replicates"]),
        study.online(logs, size, plan["truth_runs"]),
    )
    online = study.online(range(plan["models"]), plan["steps"])
    table = pd.concat([online, errors.assign(value=errors["absolute_error"])])
    table = table[["model", "policy", "series", "T", "value"]].replace({study.policies[1]: "ucb"})
    return table.assign(setting=change["setting"])
