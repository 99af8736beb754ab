from rebandit_papers.presentation.tables import write_readable
from rebandit_papers.theory.findings import labelled
from rebandit_papers.theory.regret_findings import growth_table, readable_growth
from rebandit_papers.tidy import read_csvs, write_csv
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
growth = growth_table(read_csvs(snakemake.input.runs), read_csvs(snakemake.input.regret))
csv, *readable = snakemake.output
write_csv(labelled(growth), csv)
write_readable(readable_growth(growth), readable, snakemake.params.caption)
