from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.theory.regret_runs import Setting, run_setting
from rebandit_papers.tidy import write_csv

start_log(snakemake)
params = snakemake.params
for name, table in run_setting(Setting(*params.setting), params.config, params.seed).items():
    write_csv(table, snakemake.output[name])
