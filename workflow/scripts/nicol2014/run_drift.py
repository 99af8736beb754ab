from rebandit_papers.workflow.job_log import start_log

import json

import pandas as pd

from rebandit._utils.files import write_text
from rebandit_papers.nicol2014.drift_runs import drift_case, drift_estimates
from rebandit_papers.tidy import write_csv

start_log(snakemake)
drift = snakemake.params.drift
cases = [
    drift_case(changes, run, drift["size"], drift["truth_runs"], snakemake.params.seed)
    for changes in drift["changes"]
    for run in range(drift["logs"])
]
rows = [
    row for case in cases for row in drift_estimates(case, drift["replicates"], drift["window"])
]
write_csv(pd.DataFrame(rows), snakemake.output.estimates)
write_text(json.dumps(list(map(vars, cases))), snakemake.output.cases)
