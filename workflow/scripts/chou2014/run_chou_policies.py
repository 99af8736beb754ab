import pandas as pd

from rebandit_papers.chou2014.data import Panel, load_samples
from rebandit_papers.chou2014.reading import Reading
from rebandit_papers.chou2014.runs import Runs, chosen_policies, tuned
from rebandit_papers.tidy import read_csvs, write_csv
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
params = snakemake.params
reading = Reading(**params.reading)
panel = Panel.under(reading, params.shape, params.seed)
tuning = tuned(read_csvs(snakemake.input.scores))
write_csv(tuning.assign(**panel.keys), snakemake.output.tuning)
policies = chosen_policies(tuning, reading)
samples = {
    "paper": load_samples(snakemake.input.data),
    "fresh": panel.samples("fresh", params.fresh_runs),
}
tables = [
    Runs(each, params.loudness).table(policies, reading).assign(seeds=seeds)
    for seeds, each in samples.items()
]
write_csv(pd.concat(tables).assign(**panel.keys), snakemake.output.curves)
