from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.long_runs import write_record
from rebandit_papers.presentation.style import save_figure
from rebandit_papers.presentation.tables import write_table
from rebandit_papers.search.choice import shares
from rebandit_papers.search.report import draw_readings, readable_readings, readings_table
from rebandit_papers.tidy import read_csvs, write_csv

start_log(snakemake)
params, output = snakemake.params, snakemake.output
trials = {stage: read_csvs(paths) for stage, paths in snakemake.input.items()}
table = readings_table(trials, params.points, params.search)
write_table(table, readable_readings(table), output.readings, params.caption)
save_figure(draw_readings(read_csvs([output.readings[0]])), output.pictures, params.figure_caption)
counts = [shares(rows).assign(paper=paper) for paper, rows in trials["screen"].groupby("paper")]
write_csv(pd.concat(counts).assign(data="simulated"), output.shares[0])
confirmed = trials["confirm"].drop(columns=["published", "evidence"])
confirmed["reading"] = [
    params.figure_words[row.number].get(row.source, row.reading)
    if row.paper == "chou2014"
    else row.reading
    for row in confirmed.itertuples()
]
write_csv(confirmed.assign(data="simulated"), output.confirmed[0])
write_record(params.record, output.record[0])
