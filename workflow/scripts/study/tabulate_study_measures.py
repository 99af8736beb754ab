from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.presentation.tables import write_table
from rebandit_papers.study.summary import measures, readable_measures, summarise

start_log(snakemake)
table = measures(summarise(pd.read_csv(snakemake.input[0]), snakemake.params.level))
write_table(table, readable_measures(table), snakemake.output, snakemake.params.caption)
