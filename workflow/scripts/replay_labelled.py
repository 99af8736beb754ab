from rebandit.environments.labelled import read_labelled
from rebandit.papers.real_data.replays import replay_against_truth
from rebandit.papers.tables import write_csv

params, model = snakemake.params, read_labelled(snakemake.input[0])
runs = replay_against_truth(model, params.policies, params.sizes, params.runs, params.seed)
write_csv(runs.assign(dataset=snakemake.wildcards.labelled), snakemake.output[0])
