from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.chou2014.data import load_samples
from rebandit_papers.chou2014.reading import Reading
from rebandit_papers.chou2014.runs import Runs, first_steps
from rebandit_papers.chou2014.series import SERIES, candidates
from rebandit_papers.tidy import write_csv

start_log(snakemake)
params = snakemake.params
reading = Reading(**params.reading)
runs = Runs(first_steps(load_samples(snakemake.input.data), reading.tuning_steps), params.loudness)
rows = [
    {"series": each, **runs.best(each, candidates(each, params.grid, reading), reading)[0]}
    for each in params.series or SERIES
]
d, k = params.shape
write_csv(pd.DataFrame(rows).assign(law=reading.law, d=d, K=k), snakemake.output[0])
