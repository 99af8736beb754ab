from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.estimators import parse_estimator
from rebandit_papers.nicol2014.news_runs import NewsStudy
from rebandit_papers.nicol2014.news_tables import with_errors
from rebandit_papers.tidy import read_csvs, write_csv

start_log(snakemake)
params, name = snakemake.params, snakemake.wildcards.extra
study = NewsStudy(**params.study)
estimator = parse_estimator(params.reference, study.named_policies()["linucb"])
estimates = study.estimate_with(name, estimator, params.logs, params.sizes)
write_csv(with_errors(estimates, read_csvs(snakemake.input)), snakemake.output[0])
