from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.long_runs import write_record
from rebandit_papers.presentation.tables import write_table
from rebandit_papers.study.summary import readable_catalogue, summarise_catalogue
from rebandit_papers.tidy import read_csvs

start_log(snakemake)
table = summarise_catalogue(read_csvs(snakemake.input))
write_table(table, readable_catalogue(table), snakemake.output.table, snakemake.params.caption)
write_record(snakemake.params.record, snakemake.output.record[0])
