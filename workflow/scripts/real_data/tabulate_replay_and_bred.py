from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.long_runs import write_record
from rebandit_papers.presentation.style import save_figure
from rebandit_papers.presentation.tables import write_table
from rebandit_papers.real_data.figures import draw_estimates
from rebandit_papers.real_data.protocol_tables import readable_estimates, summarise_estimates
from rebandit_papers.tidy import read_csvs

start_log(snakemake)
params, output = snakemake.params, snakemake.output
table = summarise_estimates(read_csvs(snakemake.input), params.level)
write_table(table, readable_estimates(table), output.table, params.caption)
save_figure(draw_estimates(pd.read_csv(output.table[0])), output.pictures, params.figure_caption)
write_record(params.record, output.record[0])
