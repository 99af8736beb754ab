import pandas as pd

from rebandit_papers.presentation.style import save_figure
from rebandit_papers.real_data.figures import draw_estimates
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
figure = draw_estimates(pd.read_csv(snakemake.input[0]))
save_figure(figure, snakemake.output, snakemake.params.caption)
