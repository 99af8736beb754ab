import pandas as pd

from rebandit_papers.chou2014 import summaries
from rebandit_papers.chou2014.reading import FIG1_POINTS, FIG3_POINTS, Reading
from rebandit_papers.tidy import read_csvs, write_csv
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
figure, params = snakemake.wildcards.chou_figure[:4], snakemake.params
runs, tuning = read_csvs(snakemake.input.runs), read_csvs(snakemake.input.tuning)
published = pd.read_csv(snakemake.input.published)
if figure == "fig2":
    table = summaries.summarise_uncertainty(runs, tuning, published)
else:
    series = summaries.FIG1_SERIES if figure == "fig1" else [*summaries.FIG3_SERIES, *params.extras]
    steps = Reading(**params.reading).plotted_steps(
        FIG1_POINTS if figure == "fig1" else FIG3_POINTS
    )
    table = summaries.summarise_curves(runs, tuning, series, steps, published)
write_csv(summaries.labelled(table, params.altered), snakemake.output[0])
