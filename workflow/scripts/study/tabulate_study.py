import pandas as pd

from rebandit_papers.presentation.tables import write_readable
from rebandit_papers.study.summary import readable_settings, summarise
from rebandit_papers.study.targets import readable_targets, targets
from rebandit_papers.tidy import write_csv
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
table = summarise(pd.read_csv(snakemake.input.logs), snakemake.params.level)
readable = readable_settings
if snakemake.wildcards.study_table == "targets":
    table, readable = targets(table, pd.read_csv(snakemake.input.released)), readable_targets
csv, *others = snakemake.output
write_csv(table, csv)
write_readable(readable(table), others, snakemake.params.caption)
