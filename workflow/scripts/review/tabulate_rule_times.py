from rebandit_papers.workflow.job_log import start_log

from pathlib import Path

from rebandit_papers.presentation.tables import write_table
from rebandit_papers.workflow.rule_times import readable_rule_times, rule_times

start_log(snakemake)
since = Path(snakemake.input.first_run).stat().st_mtime
table = rule_times(Path("results/benchmarks"), snakemake.params.rules, since)
write_table(table, readable_rule_times(table), snakemake.output, snakemake.params.caption)
