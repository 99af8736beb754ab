from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.presentation.tables import write_table
from rebandit_papers.tidy import read_csvs
from rebandit_papers.yahoo.summaries import ctr_table, readable_ctrs

start_log(snakemake)
table = ctr_table(
    snakemake.wildcards.yahoo_table,
    snakemake.params.data,
    read_csvs(snakemake.input.testing),
    read_csvs(snakemake.input.truth) if snakemake.input.truth else None,
    pd.read_csv(snakemake.input.published),
).assign(reading=snakemake.params.reading)
write_table(table, readable_ctrs(table), snakemake.output, snakemake.params.caption)
