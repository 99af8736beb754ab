from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.nicol2014.news_figures import draw_drift, summarise_drift
from rebandit_papers.presentation.style import save_figure
from rebandit_papers.tidy import read_csvs, write_csv

start_log(snakemake)
table = summarise_drift(read_csvs(snakemake.input), snakemake.params.changes)
csv, *images = snakemake.output
write_csv(table, csv)
save_figure(draw_drift(table), images, snakemake.params.caption)
