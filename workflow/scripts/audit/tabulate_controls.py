from rebandit_papers.audit.report import readable_controls
from rebandit_papers.presentation.tables import write_readable
from rebandit_papers.tidy import read_csvs, write_csv
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
table = read_csvs(snakemake.input)
csv, *readable = snakemake.output
write_csv(table.assign(data="simulated"), csv)
write_readable(readable_controls(table), readable, snakemake.params.caption)
