from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.chou2014.data import Panel, load_samples
from rebandit_papers.chou2014.reading import Reading
from rebandit_papers.chou2014.runs import Runs, chosen_policies
from rebandit_papers.tidy import write_csv

start_log(snakemake)
params = snakemake.params
reading = Reading(**params.reading)
panel = Panel.under(reading, params.shape, params.seed)
policies = chosen_policies(pd.read_csv(snakemake.input.tuning), reading)
samples = {
    "paper": load_samples(snakemake.input.data),
    "fresh": panel.samples("fresh", params.fresh_runs),
}
tables = [
    Runs(each, params.loudness).table(policies, reading).assign(seeds=seeds)
    for seeds, each in samples.items()
]
write_csv(pd.concat(tables).assign(**panel.keys), snakemake.output[0])
