from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.chou2014.reading import Reading
from rebandit_papers.chou2014.variants import start_leads
from rebandit_papers.tidy import read_csvs, write_csv

start_log(snakemake)
params = snakemake.params
tables = [
    start_leads(Reading(**params.reading), shape, tuning, params.runs, params.seed)
    for shape, tuning in read_csvs(snakemake.input.tuning).groupby(["d", "K"])
]
write_csv(pd.concat(tables).assign(under=snakemake.wildcards.reading), snakemake.output[0])
