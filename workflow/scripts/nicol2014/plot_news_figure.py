from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.nicol2014 import news_figures
from rebandit_papers.nicol2014.news_tables import best_bandwidths, error_curves, learning_curves
from rebandit_papers.presentation.style import save_figure
from rebandit_papers.tidy import read_csvs, write_csv

start_log(snakemake)
params, (csv, *pictures) = snakemake.params, snakemake.output
runs = read_csvs(snakemake.input.runs)
if params.subject == "bandwidth":
    table = best_bandwidths(runs).assign(published=lambda best: params.jitter / best["T"] ** 0.5)
    table = table.join(runs.pivot_table("absolute_error", "T", "h").add_prefix("error_at_"), on="T")
else:
    tabulate = learning_curves if params.subject == "fig1" else error_curves
    policy = "linucb" if params.subject == "fig2" else f"ucb_{params.bonus}"
    table = tabulate(runs, policy, pd.read_csv(snakemake.input.published))
write_csv(table.assign(reading=params.words, data="simulated"), csv)
drawers = {"fig1": news_figures.draw_learning_curves, "bandwidth": news_figures.draw_bandwidths}
draw = drawers.get(params.subject, news_figures.draw_errors)
save_figure(draw(read_csvs([csv])), pictures, params.caption)
