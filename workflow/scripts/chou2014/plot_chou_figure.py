from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.chou2014 import summaries
from rebandit_papers.chou2014.figures import draw_fig1, draw_fig2, draw_fig3
from rebandit_papers.chou2014.reading import FIG1_POINTS, FIG3_POINTS, Reading
from rebandit_papers.presentation.style import save_figure
from rebandit_papers.tidy import read_csvs, write_csv

start_log(snakemake)
params, (csv, *pictures) = snakemake.params, snakemake.output
runs, tuning = read_csvs(snakemake.input.runs), read_csvs(snakemake.input.tuning)
published = pd.read_csv(snakemake.input.published)
if params.subject == "fig2":
    table = summaries.summarise_uncertainty(runs, tuning, published)
else:
    series, points = {
        "fig1": (summaries.FIG1_SERIES, FIG1_POINTS),
        "fig3": ([*summaries.FIG3_SERIES, *params.extras], FIG3_POINTS),
    }[params.subject]
    steps = Reading(**params.reading).plotted_steps(points)
    table = summaries.summarise_curves(runs, tuning, series, steps, published)
write_csv(table.assign(reading=params.words, data="simulated"), csv)
draw = {"fig1": draw_fig1, "fig2": draw_fig2, "fig3": draw_fig3}[params.subject]
save_figure(draw(read_csvs([csv])), pictures, params.caption)
