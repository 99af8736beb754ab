from rebandit_papers.workflow.job_log import start_log

from rebandit.readers.open_bandit import read_open_bandit
from rebandit_papers.real_data.replays import replay_clicks
from rebandit_papers.tidy import write_csv

start_log(snakemake)
log = read_open_bandit(snakemake.input.random)
counts = replay_clicks(log, snakemake.params.policies, snakemake.params.seed)
write_csv(counts.assign(campaign=snakemake.wildcards.campaign), snakemake.output[0])
