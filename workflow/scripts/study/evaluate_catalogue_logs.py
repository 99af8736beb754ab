from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.study.catalogue import catalogue_trials
from rebandit_papers.tidy import write_csv

start_log(snakemake)
shop, params = snakemake.wildcards, snakemake.params
table = catalogue_trials(
    params.settings, float(shop.unexplained), int(shop.instance), params.level, params.seed
)
write_csv(table, snakemake.output[0])
