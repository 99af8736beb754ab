from rebandit_papers.presentation.style import save_figure
from rebandit_papers.search.report import draw_readings
from rebandit_papers.tidy import read_csvs
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
save_figure(draw_readings(read_csvs(snakemake.input)), snakemake.output, snakemake.params.caption)
