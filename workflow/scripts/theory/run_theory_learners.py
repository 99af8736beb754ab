from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.nicol2014.news_runs import NewsStudy
from rebandit_papers.theory.learner_runs import run_learners
from rebandit_papers.tidy import write_csv

start_log(snakemake)
params = snakemake.params
table = run_learners(NewsStudy(**params.study), params.config, **params.logs)
if snakemake.wildcards.learners == "longer_learner":
    table["policy"] += f" (T = {params.logs['size']:,})"
write_csv(table, snakemake.output[0])
