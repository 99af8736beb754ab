from rebandit_papers.chou2014.figures import draw_fig1, draw_fig2, draw_fig3
from rebandit_papers.presentation.style import save_figure
from rebandit_papers.tidy import read_csvs
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
draw = {"fig1": draw_fig1, "fig2": draw_fig2}.get(snakemake.wildcards.chou_figure[:4], draw_fig3)
save_figure(draw(read_csvs(snakemake.input)), snakemake.output, snakemake.params.caption)
