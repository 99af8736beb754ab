from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.chou2014.figures import draw_leads
from rebandit_papers.chou2014.summaries import summarise_leads
from rebandit_papers.presentation.style import save_figure
from rebandit_papers.tidy import read_csvs, write_csv

start_log(snakemake)
params, (csv, *pictures) = snakemake.params, snakemake.output
table = summarise_leads(read_csvs(snakemake.input.leads), pd.read_csv(snakemake.input.published))
words = (table["under"] + " " + table["start"]).map(params.words)
write_csv(table.assign(reading=words, data="simulated"), csv)
save_figure(draw_leads(read_csvs([csv])), pictures, params.caption)
