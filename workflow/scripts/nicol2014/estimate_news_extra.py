from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.nicol2014.extras import extra_estimator
from rebandit_papers.nicol2014.news_runs import NewsStudy
from rebandit_papers.nicol2014.news_tables import with_errors
from rebandit_papers.tidy import read_csvs, write_csv

start_log(snakemake)
params, name = snakemake.params, snakemake.wildcards.extra
estimator = extra_estimator(params.reference)
estimates = NewsStudy(**params.study).estimate_with(name, estimator, params.logs, params.sizes)
write_csv(with_errors(estimates, read_csvs(snakemake.input)), snakemake.output[0])
