from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.theory.fault_runs import run_faults
from rebandit_papers.tidy import write_csv

start_log(snakemake)
params = snakemake.params
for name, table in run_faults(params.config, params.delta, params.seed).items():
    write_csv(table, snakemake.output[name])
