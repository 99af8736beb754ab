from rebandit_papers.workflow.job_log import start_log

from rebandit._utils import seeds
from rebandit.policies.linear import LinUCB
from rebandit.policies.ucb import UCB
from rebandit_papers.environments.shipped import read_dataset
from rebandit_papers.real_data.protocols import replay_and_bred
from rebandit_papers.tidy import write_csv

start_log(snakemake)
name, learner, params = snakemake.wildcards.real_set, snakemake.wildcards.learner, snakemake.params
model, seed = read_dataset(name, snakemake.input.data), seeds.derive(params.seed, name)
policy = LinUCB(alpha=1) if learner == "linucb" else UCB(**params.ucb)
table = replay_and_bred(model, policy, params.plan, seed)
write_csv(table.assign(policy=learner, dataset=name), snakemake.output[0])
