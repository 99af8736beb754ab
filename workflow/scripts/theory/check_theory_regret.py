from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.presentation.tables import write_table
from rebandit_papers.theory.findings import readable_findings
from rebandit_papers.theory.regret_findings import regret_checks
from rebandit_papers.tidy import read_csvs

start_log(snakemake)
given = {name: read_csvs(paths) for name, paths in snakemake.input.items()}
checks = regret_checks(**given, delta=snakemake.params.delta)
write_table(checks, readable_findings(checks), snakemake.output, snakemake.params.caption)
