from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.environments.labelled import read_labelled
from rebandit_papers.real_data.replays import replay_against_truth
from rebandit_papers.tidy import write_csv

start_log(snakemake)
params, model = snakemake.params, read_labelled(snakemake.input.data)
runs = replay_against_truth(model, params.policies, params.sizes, params.runs, params.seed)
write_csv(runs.assign(dataset=snakemake.wildcards.labelled), snakemake.output[0])
