from rebandit.logs.store import open_store
from rebandit.papers.tables import write_csv
from rebandit.papers.yahoo.plan import share
from rebandit.papers.yahoo.protocol import candidates, replay_points

params = snakemake.params
tuning = open_store(snakemake.input.log)[: params.visits[0]]
points = candidates(params.grid)[share(snakemake.wildcards.yahoo_part)]
write_csv(replay_points(points, tuning, params.seed), snakemake.output[0])
