from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.nicol2014.news_runs import NewsStudy
from rebandit_papers.tidy import write_csv

start_log(snakemake)
params = snakemake.params
curves = NewsStudy(**params.study).singles(params.models, params.runs, params.steps)
write_csv(curves, snakemake.output[0])
