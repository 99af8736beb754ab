import pandas as pd

from rebandit_papers.chou2014.summaries import labelled, readable_table3, summarise_table3
from rebandit_papers.presentation.tables import write_readable
from rebandit_papers.tidy import read_csvs, write_csv
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
runs, tuning = read_csvs(snakemake.input.runs), read_csvs(snakemake.input.tuning)
table = summarise_table3(
    runs, tuning, pd.read_csv(snakemake.input.published), snakemake.params.extras
)
csv, *readable = snakemake.output
write_csv(labelled(table, snakemake.params.altered), csv)
write_readable(readable_table3(table), readable, snakemake.params.caption)
