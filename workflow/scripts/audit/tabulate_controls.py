from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.audit.report import readable_controls
from rebandit_papers.presentation.tables import write_table
from rebandit_papers.tidy import read_csvs

start_log(snakemake)
table = read_csvs(snakemake.input).assign(data="simulated")
write_table(table, readable_controls(table), snakemake.output, snakemake.params.caption)
