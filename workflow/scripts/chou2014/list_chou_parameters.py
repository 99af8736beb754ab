from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.chou2014.summaries import parameters
from rebandit_papers.tidy import read_csvs, write_csv

start_log(snakemake)
tables = [
    parameters(read_csvs(paths)).assign(chosen_for=name, reading=snakemake.params.words[name])
    for name, paths in snakemake.input.items()
]
write_csv(pd.concat(tables).assign(data="simulated"), snakemake.output[0])
