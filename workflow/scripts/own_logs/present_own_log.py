from rebandit_papers.workflow.job_log import start_log

import json
from pathlib import Path

import click

from rebandit._utils.files import write_text
from rebandit.reporting import text
from rebandit.reporting.page import save_page
from rebandit.reporting.plot import save_plot
from rebandit_papers.workflow.own_logs import write_tables

start_log(snakemake)
report = json.loads(Path(snakemake.input.report).read_bytes())
report["curves"] = json.loads(Path(snakemake.input.curves).read_bytes())
write_text(click.unstyle(text.evaluation(report)) + "\n", snakemake.output.text)
save_page(report, Path(snakemake.output.page))
write_tables(report, snakemake.output.csv, snakemake.output.readable)
for path in snakemake.output.plots:
    save_plot(report, Path(path))
