from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.nicol2014.drift_runs import DriftCase, window_sweep
from rebandit_papers.tidy import write_csv

start_log(snakemake)
plan, rows = snakemake.params.plan, []
for run in range(plan["logs"]):
    case = DriftCase(changes=plan["changes"], run=run, **snakemake.params.case)
    rows += window_sweep(case, plan["truth_runs"], max(2, plan["replicates"]), plan["counts"])
write_csv(pd.DataFrame(rows), snakemake.output[0])
