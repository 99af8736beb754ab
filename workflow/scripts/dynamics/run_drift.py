from rebandit_papers.workflow.job_log import start_log

import json

import pandas as pd

from rebandit._utils.files import write_text
from rebandit_papers.nicol2014.drift_runs import DriftCase, drift_estimates
from rebandit_papers.tidy import write_csv

start_log(snakemake)
drift, rows, truths = snakemake.params.drift, [], []
for changes in drift["changes"]:
    for run in range(drift["logs"]):
        case = DriftCase(changes=changes, run=run, **snakemake.params.case)
        rows += drift_estimates(case, drift["truth_runs"], drift["replicates"], drift["window"])
        truths.append((vars(case), rows[-1]["truth"]))
write_csv(pd.DataFrame(rows), snakemake.output.estimates)
write_text(json.dumps(truths), snakemake.output.cases)
