from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.tidy import write_csv
from rebandit_papers.yahoo.timing import policy_times

start_log(snakemake)
write_csv(policy_times(**snakemake.params.timing, seed=snakemake.params.seed), snakemake.output[0])
