from rebandit_papers.workflow.job_log import start_log

import json
import warnings
from pathlib import Path

import pandas as pd

from rebandit.errors import LogWarning
from rebandit.evaluation.evaluate import evaluate
from rebandit_papers.nicol2014.drift_runs import POLICY, DriftCase
from rebandit_papers.tidy import share, write_csv

start_log(snakemake)
warnings.simplefilter("ignore", LogWarning)
rows = []
for fields in json.loads(Path(snakemake.input.cases).read_bytes())[share(snakemake.wildcards.part)]:
    case = DriftCase(**fields)
    estimate = evaluate(POLICY, case.log(), seed=case.seed, threads=1)
    low, high = estimate.interval
    rows.append(
        {**case.row("evaluate", estimate.value), "covers": float(low <= case.truth <= high)}
    )
write_csv(pd.DataFrame(rows), snakemake.output[0])
