from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.long_runs import write_record
from rebandit_papers.presentation.tables import write_table
from rebandit_papers.real_data.summaries import readable_clicks, summarise_clicks
from rebandit_papers.tidy import read_csvs

start_log(snakemake)
table = summarise_clicks(read_csvs(snakemake.input.runs), snakemake.params.data)
caption = f"{table['note'][0]} {snakemake.params.caption}"
write_table(table, readable_clicks(table), snakemake.output.table, caption)
write_record(snakemake.params.record, snakemake.output.record[0], snakemake.input.logs)
