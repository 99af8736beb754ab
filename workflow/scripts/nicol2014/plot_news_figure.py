from rebandit_papers.nicol2014.news_figures import (
    draw_bandwidths,
    draw_errors,
    draw_learning_curves,
)
from rebandit_papers.presentation.style import save_figure
from rebandit_papers.tidy import read_csvs
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
drawers = {"fig1": draw_learning_curves, "bandwidth": draw_bandwidths}
draw = drawers.get(snakemake.params.subject, draw_errors)
save_figure(draw(read_csvs(snakemake.input)), snakemake.output, snakemake.params.caption)
