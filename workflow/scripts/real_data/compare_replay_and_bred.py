import pandas as pd

from rebandit._utils import seeds
from rebandit.policies.linear import LinUCB
from rebandit.policies.ucb import UCB
from rebandit_papers.real_data.protocols import read_dataset, replay_and_bred
from rebandit_papers.tidy import write_csv
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
name, params = snakemake.wildcards.real_set, snakemake.params
model, seed = read_dataset(name, snakemake.input[0]), seeds.derive(params.seed, name)
tables = [
    replay_and_bred(model, policy, params.plan | params.plan[each], seed).assign(policy=each)
    for each, policy in {"linucb": LinUCB(alpha=1), "ucb": UCB(**params.ucb)}.items()
]
write_csv(pd.concat(tables).assign(dataset=name), snakemake.output[0])
