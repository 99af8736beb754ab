import pandas as pd

from rebandit_papers.presentation.tables import write_readable
from rebandit_papers.theory.fault_findings import faults_table, readable_faults
from rebandit_papers.theory.findings import labelled
from rebandit_papers.tidy import write_csv
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
table = faults_table(*map(pd.read_csv, snakemake.input), snakemake.params.delta)
csv, *readable = snakemake.output
write_csv(labelled(table), csv)
write_readable(readable_faults(table), readable, snakemake.params.caption)
