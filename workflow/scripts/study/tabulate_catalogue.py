from rebandit_papers.long_runs import write_record
from rebandit_papers.presentation.tables import write_readable
from rebandit_papers.study.catalogue_table import readable_catalogue, summarise_catalogue
from rebandit_papers.tidy import read_csvs, write_csv
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
table = summarise_catalogue(read_csvs(snakemake.input))
csv, *others = snakemake.output.table
write_csv(table, csv)
write_readable(readable_catalogue(table), others, snakemake.params.caption)
write_record(snakemake.params.record, snakemake.output.record[0])
