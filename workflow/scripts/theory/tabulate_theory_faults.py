from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.presentation.tables import write_table
from rebandit_papers.theory.fault_findings import faults_table, readable_faults
from rebandit_papers.theory.findings import labelled

start_log(snakemake)
table = faults_table(*map(pd.read_csv, snakemake.input), snakemake.params.delta)
write_table(labelled(table), readable_faults(table), snakemake.output, snakemake.params.caption)
