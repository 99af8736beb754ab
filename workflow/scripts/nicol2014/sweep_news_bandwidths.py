from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.nicol2014.news_runs import NewsStudy, read_pool
from rebandit_papers.nicol2014.news_tables import with_errors
from rebandit_papers.tidy import write_csv

start_log(snakemake)
params = snakemake.params
study = NewsStudy(**params.study, pool=read_pool(snakemake.input.pool))
estimates = study.sweep(range(params.logs), **params.sweep)
write_csv(with_errors(estimates, pd.read_csv(snakemake.input.truths)), snakemake.output[0])
