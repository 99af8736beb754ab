from rebandit_papers.workflow.job_log import start_log

from rebandit._utils import seeds
from rebandit_papers.environments.shipped import read_dataset
from rebandit_papers.real_data.protocols import tune_and_test
from rebandit_papers.tidy import share, write_csv

start_log(snakemake)
name, plan = snakemake.wildcards.real_set, snakemake.params.plan
runs = range(plan["runs"])[share(snakemake.wildcards.part)]
model, seed = read_dataset(name, snakemake.input.data), seeds.derive(snakemake.params.seed, name)
write_csv(tune_and_test(model, plan, runs, seed).assign(dataset=name), snakemake.output[0])
