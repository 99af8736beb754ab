from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.long_runs import write_record
from rebandit_papers.presentation.style import save_figure
from rebandit_papers.real_data.figures import draw_labelled
from rebandit_papers.real_data.summaries import summarise_labelled
from rebandit_papers.tidy import read_csvs, write_csv

start_log(snakemake)
csv, *pictures = snakemake.output.figure
write_csv(summarise_labelled(read_csvs(snakemake.input)), csv)
save_figure(draw_labelled(pd.read_csv(csv)), pictures, snakemake.params.caption)
write_record(snakemake.params.record, snakemake.output.record[0])
