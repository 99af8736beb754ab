import pandas as pd

from rebandit.papers.real_data.figures import draw_labelled
from rebandit.papers.style import save_figure

figure = draw_labelled(pd.read_csv(snakemake.input[0]))
save_figure(figure, snakemake.output, snakemake.params.caption)
