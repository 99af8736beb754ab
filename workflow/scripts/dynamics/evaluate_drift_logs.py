from rebandit_papers.workflow.job_log import start_log

import json
import warnings
from pathlib import Path

import pandas as pd

from rebandit.errors import LogWarning
from rebandit.evaluation.evaluate import evaluate
from rebandit_papers.nicol2014.drift_runs import DriftCase
from rebandit_papers.tidy import share, write_csv

start_log(snakemake)
warnings.simplefilter("ignore", LogWarning)
rows = []
cases = json.loads(Path(snakemake.input.cases).read_bytes())
for fields, truth in cases[share(snakemake.wildcards.part)]:
    case = DriftCase(**fields)
    estimate = evaluate(case.policy, case.log(), seed=case.run_seed, threads=1)
    low, high = estimate.interval
    rows.append(
        {**case.row("evaluate", estimate.value, truth), "covers": float(low <= truth <= high)}
    )
write_csv(pd.DataFrame(rows), snakemake.output[0])
