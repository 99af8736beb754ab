import pandas as pd

from rebandit_papers.nicol2014.bandwidth import best_bandwidths
from rebandit_papers.nicol2014.news_tables import error_curves, learning_curves
from rebandit_papers.tidy import read_csvs, write_csv
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
figure, params = snakemake.params.subject, snakemake.params
runs = read_csvs(snakemake.input.runs)
if figure == "bandwidth":
    table = best_bandwidths(runs).assign(published=lambda best: params.jitter / best["T"] ** 0.5)
    table = table.join(runs.pivot_table("absolute_error", "T", "h").add_prefix("error_at_"), on="T")
else:
    tabulate = learning_curves if figure == "fig1" else error_curves
    policy = "linucb" if figure == "fig2" else f"ucb_{params.bonus}"
    table = tabulate(runs, policy, pd.read_csv(snakemake.input.published))
write_csv(table.assign(reading=params.kind, data="simulated"), snakemake.output[0])
