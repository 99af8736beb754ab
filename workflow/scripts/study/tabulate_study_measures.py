import pandas as pd

from rebandit_papers.presentation.tables import write_readable
from rebandit_papers.study.measures import measures, readable_measures
from rebandit_papers.study.summary import summarise
from rebandit_papers.tidy import write_csv
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
table = measures(summarise(pd.read_csv(snakemake.input[0]), snakemake.params.level))
csv, *readable = snakemake.output
write_csv(table, csv)
write_readable(readable_measures(table), readable, snakemake.params.caption)
