from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.long_runs import write_record
from rebandit_papers.presentation.tables import write_table
from rebandit_papers.real_data.summaries import readable_ctr
from rebandit_papers.tidy import read_csvs

start_log(snakemake)
params, output = snakemake.params, snakemake.output
table = read_csvs(snakemake.input.runs).assign(data=params.data)
write_table(table, readable_ctr(table, params.level), output.table, params.caption)
write_record(params.record, output.record[0], snakemake.input.logs)
