from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.presentation.tables import write_table
from rebandit_papers.theory.findings import labelled
from rebandit_papers.theory.regret_findings import growth_table, readable_growth
from rebandit_papers.tidy import read_csvs

start_log(snakemake)
growth = growth_table(read_csvs(snakemake.input.runs), read_csvs(snakemake.input.regret))
write_table(labelled(growth), readable_growth(growth), snakemake.output, snakemake.params.caption)
