from rebandit_papers.long_runs import write_record
from rebandit_papers.presentation.tables import write_readable
from rebandit_papers.real_data.summaries import readable_ctr
from rebandit_papers.tidy import read_csvs, write_csv
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
table = read_csvs(snakemake.input.runs).assign(data=snakemake.params.data)
csv, *readable = snakemake.output.table
write_csv(table, csv)
write_readable(readable_ctr(table, snakemake.params.level), readable, snakemake.params.caption)
write_record(snakemake.params.record, snakemake.output.record[0], snakemake.input.logs)
