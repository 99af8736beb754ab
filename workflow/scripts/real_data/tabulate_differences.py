from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.long_runs import write_record
from rebandit_papers.real_data.protocol_tables import paired_differences
from rebandit_papers.tidy import read_csvs, write_csv

start_log(snakemake)
table = paired_differences(read_csvs(snakemake.input.tested), read_csvs(snakemake.input.estimated))
write_csv(table, snakemake.output.table[0])
write_record(snakemake.params.record, snakemake.output.record[0])
