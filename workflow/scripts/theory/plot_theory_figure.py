import pandas as pd

from rebandit_papers.presentation.style import save_figure
from rebandit_papers.theory.figures import draw_coverage, draw_partitions, draw_rates, draw_regret
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
draw = {
    "partitions": draw_partitions,
    "regret": draw_regret,
    "rates": draw_rates,
    "coverage": draw_coverage,
}[snakemake.params.figure]
save_figure(draw(pd.read_csv(snakemake.input[0])), snakemake.output, snakemake.params.caption)
