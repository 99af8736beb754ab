from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.nicol2014.more_data import shortfalls
from rebandit_papers.nicol2014.news_runs import NewsStudy
from rebandit_papers.tidy import write_csv

start_log(snakemake)
study, plan = NewsStudy(**snakemake.params.study), snakemake.params.plan
policies = dict(zip(("linucb", "ucb"), study.named_policies().values(), strict=False))
tables = [
    shortfalls(policies, study.model, plan["period"], sorted(plan["periods"]), run, study.seed)
    for run in range(plan["runs"])
]
write_csv(pd.concat(tables), snakemake.output[0])
