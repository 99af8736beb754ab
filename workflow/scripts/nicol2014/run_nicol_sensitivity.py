from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.nicol2014.news_runs import NewsStudy
from rebandit_papers.nicol2014.sensitivity import reading_runs
from rebandit_papers.tidy import write_csv

start_log(snakemake)
study, plan = NewsStudy(**snakemake.params.study), snakemake.params.plan
tables = [reading_runs(study, change, plan) for change in plan["readings"]]
write_csv(pd.concat(tables), snakemake.output[0])
