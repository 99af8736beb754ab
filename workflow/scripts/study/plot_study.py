import pandas as pd

from rebandit_papers.presentation.style import save_figure
from rebandit_papers.study.figure import draw_study
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
figure = draw_study(pd.read_csv(snakemake.input[0]), snakemake.params.level)
save_figure(figure, snakemake.output, snakemake.params.caption)
