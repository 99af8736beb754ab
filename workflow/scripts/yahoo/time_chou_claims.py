from rebandit_papers.audit.policy_times import policy_times
from rebandit_papers.tidy import write_csv
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
write_csv(policy_times(**snakemake.params.timing, seed=snakemake.params.seed), snakemake.output[0])
