from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.audit.sensitivity_tables import chou_sensitivity, readable_chou
from rebandit_papers.presentation.tables import write_table

start_log(snakemake)
runs, table3, fig3 = map(pd.read_csv, snakemake.input)
runs["reading"] = runs["setting"].map(snakemake.params.words)
table = chou_sensitivity(runs, snakemake.params.early)
write_table(table, readable_chou(table, table3, fig3), snakemake.output, snakemake.params.caption)
