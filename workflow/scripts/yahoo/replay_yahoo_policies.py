from rebandit_papers.workflow.job_log import start_log

from rebandit.logs.store import open_store
from rebandit_papers.tidy import read_csvs, share, write_csv
from rebandit_papers.yahoo.protocol import choose, replay_points

start_log(snakemake)
params = snakemake.params
testing = open_store(snakemake.input.log)[params.visits[0] : sum(params.visits)]
chosen = choose(read_csvs(snakemake.input.tuning), params.grid)
table = replay_points(chosen[share(snakemake.wildcards.part)], testing, params.seed)
names = {"accepted": "accepted_testing", "clicks": "clicks_testing"}
write_csv(table.rename(columns=names), snakemake.output[0])
