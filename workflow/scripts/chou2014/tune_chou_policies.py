import pandas as pd

from rebandit_papers.chou2014.data import load_samples
from rebandit_papers.chou2014.reading import Reading
from rebandit_papers.chou2014.runs import Runs
from rebandit_papers.chou2014.series import SERIES, candidates
from rebandit_papers.parts import share
from rebandit_papers.tidy import write_csv
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
params = snakemake.params
reading = Reading(**params.reading)
runs = Runs(load_samples(snakemake.input.data), params.loudness, share(snakemake.wildcards.part))
tables = [runs.scores(each, candidates(each, params.grid, reading), reading) for each in SERIES]
write_csv(pd.concat(tables), snakemake.output[0], exact=True)
