from rebandit_papers.workflow.job_log import start_log

from rebandit.logs.store import open_store
from rebandit_papers.tidy import share, write_csv
from rebandit_papers.yahoo.protocol import candidates, replay_points

start_log(snakemake)
params = snakemake.params
tuning = open_store(snakemake.input.log)[: params.visits[0]]
points = candidates(params.grid)[share(snakemake.wildcards.part)]
write_csv(replay_points(points, tuning, params.seed), snakemake.output[0])
