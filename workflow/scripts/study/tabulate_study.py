from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.long_runs import write_record
from rebandit_papers.presentation.style import save_figure
from rebandit_papers.presentation.tables import write_table
from rebandit_papers.study.figure import draw_study, draw_trained
from rebandit_papers.study.summary import readable_settings, summarise

start_log(snakemake)
params, output = snakemake.params, snakemake.output
table = summarise(pd.read_csv(snakemake.input[0]), params.level)
write_table(table, readable_settings(table), output.table, params.caption)
settings = pd.read_csv(output.table[0])
save_figure(draw_study(settings, params.level), output.pictures, params.figure_caption)
save_figure(draw_trained(settings, params.level), output.trained, params.trained_caption)
write_record(params.record, output.record[0])
