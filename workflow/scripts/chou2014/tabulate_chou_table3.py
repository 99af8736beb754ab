from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.chou2014.summaries import readable_table3, summarise_table3
from rebandit_papers.presentation.tables import write_table
from rebandit_papers.tidy import read_csvs

start_log(snakemake)
runs, tuning = read_csvs(snakemake.input.runs), read_csvs(snakemake.input.tuning)
params, published = snakemake.params, pd.read_csv(snakemake.input.published)
table = summarise_table3(runs, tuning, published, params.extras)
table = table.assign(reading=params.words, data="simulated")
write_table(table, readable_table3(table), snakemake.output, params.caption)
