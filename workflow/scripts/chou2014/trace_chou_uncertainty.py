from rebandit_papers.workflow.job_log import start_log

from dataclasses import replace

import pandas as pd

from rebandit_papers.chou2014.data import Panel
from rebandit_papers.chou2014.mechanisms import moved_choices, terms_table
from rebandit_papers.chou2014.reading import Reading
from rebandit_papers.chou2014.runs import chosen_policies
from rebandit_papers.chou2014.starts import policy_of
from rebandit_papers.tidy import write_csv

start_log(snakemake)
params = snakemake.params
reading = Reading(**params.reading)
panel = Panel.under(reading, params.shape, params.seed)
policies = chosen_policies(pd.read_csv(snakemake.input.tuning), reading)
samples, linprucb = list(panel.samples("fresh", params.fresh_runs)), policy_of(policies["linprucb"])
moved = [
    {"eta": eta, "value": moved_choices(replace(linprucb, eta=eta), samples, params.steps)}
    for eta in (linprucb.eta, 1.0)
]
write_csv(terms_table(policies, samples, params.steps).assign(**panel.keys), snakemake.output.terms)
write_csv(pd.DataFrame(moved), snakemake.output.moved)
