from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.presentation.style import save_figure
from rebandit_papers.tidy import read_csvs, write_csv
from rebandit_papers.yahoo.figure import draw, marks_of, summarise

start_log(snakemake)
marks = marks_of(read_csvs(snakemake.input.portions), snakemake.params.data)
summary = summarise(marks, pd.read_csv(snakemake.input.published))
summary_csv, *pictures, marks_csv = snakemake.output
write_csv(summary.assign(reading=snakemake.params.reading), summary_csv)
write_csv(marks, marks_csv)
save_figure(draw(marks, summary), pictures, snakemake.params.caption)
