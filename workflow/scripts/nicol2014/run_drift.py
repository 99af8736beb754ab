from rebandit_papers.nicol2014.drift_runs import drift_runs
from rebandit_papers.tidy import write_csv
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
write_csv(drift_runs(snakemake.params.config, snakemake.params.seed), snakemake.output[0])
