import pandas as pd

from rebandit.papers.study.figure import draw_study
from rebandit.papers.style import save_figure

figure = draw_study(pd.read_csv(snakemake.input[0]), snakemake.params.level)
save_figure(figure, snakemake.output, snakemake.params.caption)
