from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.nicol2014 import drift_figures as figures
from rebandit_papers.presentation.style import save_figure
from rebandit_papers.tidy import read_csvs, write_csv

start_log(snakemake)
params, (csv, *pictures) = snakemake.params, snakemake.output
summarise, draw = {
    "drift": (figures.summarise_drift, figures.draw_drift),
    "windows": (figures.summarise_windows, figures.draw_windows),
    "more_data": (figures.summarise_more_data, figures.draw_more_data),
}[snakemake.wildcards.dynamics]
write_csv(summarise(read_csvs(snakemake.input)).assign(reading=params.words, data="simulated"), csv)
save_figure(draw(read_csvs([csv])), pictures, params.caption)
