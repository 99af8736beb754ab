import pandas as pd

from rebandit_papers.presentation.tables import write_readable
from rebandit_papers.tidy import write_csv
from rebandit_papers.workflow.job_log import start_log
from rebandit_papers.yahoo.summaries import readable_times, times_table

start_log(snakemake)
times, published = pd.read_csv(snakemake.input.times), pd.read_csv(snakemake.input.published)
table = times_table(snakemake.wildcards.yahoo_table, snakemake.params.data, times, published)
csv, *readable = snakemake.output
write_csv(table, csv)
write_readable(readable_times(table), readable, snakemake.params.caption)
