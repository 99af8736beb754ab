from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.presentation.style import save_figure
from rebandit_papers.theory import figures
from rebandit_papers.theory.bootstrap_findings import coverage_table
from rebandit_papers.theory.findings import labelled
from rebandit_papers.theory.regret_findings import SETTING
from rebandit_papers.tidy import mean_and_se, read_csvs, write_csv

start_log(snakemake)
figure, (csv, *pictures) = snakemake.wildcards.theory_figure, snakemake.output
table = read_csvs(snakemake.input)
if figure == "regret":
    table = mean_and_se(table, [*SETTING, "series", "T"])
elif figure == "coverage":
    table = coverage_table(table, snakemake.params.level)
write_csv(labelled(table, snakemake.params.words), csv)
draw = {
    "partitions": figures.draw_partitions,
    "regret": figures.draw_regret,
    "rates": figures.draw_rates,
    "coverage": figures.draw_coverage,
}[figure]
save_figure(draw(pd.read_csv(csv)), pictures, snakemake.params.caption)
