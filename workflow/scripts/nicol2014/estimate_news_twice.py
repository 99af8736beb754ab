from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.nicol2014.news_runs import NewsStudy, read_pool
from rebandit_papers.tidy import write_csv

start_log(snakemake)
params = snakemake.params
study = NewsStudy(**params.study, pool=read_pool(snakemake.input.pool))
write_csv(study.twice(**params.twice, jitter=params.jitter), snakemake.output[0])
