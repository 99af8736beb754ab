from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.audit.sensitivity_tables import nicol_sensitivity, readable_nicol
from rebandit_papers.presentation.tables import write_table

start_log(snakemake)
published = {name: pd.read_csv(path) for name, path in snakemake.input.items()}
runs = published.pop("runs")
runs["reading"] = runs["setting"].map(snakemake.params.words)
table = nicol_sensitivity(runs)
write_table(
    table, readable_nicol(table, runs, published), snakemake.output, snakemake.params.caption
)
