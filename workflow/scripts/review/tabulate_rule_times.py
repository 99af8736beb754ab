from pathlib import Path

from rebandit_papers.presentation.tables import write_readable
from rebandit_papers.tidy import write_csv
from rebandit_papers.workflow.job_log import start_log
from rebandit_papers.workflow.rule_times import readable_rule_times, rule_times

start_log(snakemake)
table = rule_times(Path("results/benchmarks"), snakemake.params.rules)
csv, *readable = snakemake.output
write_csv(table, csv)
write_readable(readable_rule_times(table), readable, snakemake.params.caption)
