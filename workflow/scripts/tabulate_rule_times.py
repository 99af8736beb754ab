from pathlib import Path

from rebandit.papers.rule_times import readable_rule_times, rule_times
from rebandit.papers.tables import write_csv, write_readable

table = rule_times(Path("results/benchmarks"), snakemake.params.rules)
csv, *readable = snakemake.output
write_csv(table, csv)
write_readable(readable_rule_times(table), readable, snakemake.params.caption)
