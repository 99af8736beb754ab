from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.yahoo.timing import policy_times

start_log(snakemake)
policy_times(repeats=1, seconds=1e-9, seed=0)
