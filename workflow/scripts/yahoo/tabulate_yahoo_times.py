from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.presentation.tables import write_table
from rebandit_papers.yahoo.summaries import readable_times, times_table

start_log(snakemake)
times, published = pd.read_csv(snakemake.input.times), pd.read_csv(snakemake.input.published)
table = times_table(snakemake.wildcards.yahoo_table, snakemake.params.data, times, published)
write_table(table, readable_times(table), snakemake.output, snakemake.params.caption)
