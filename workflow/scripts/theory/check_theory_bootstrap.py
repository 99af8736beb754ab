from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.presentation.tables import write_table
from rebandit_papers.theory.bootstrap_findings import bootstrap_checks
from rebandit_papers.theory.findings import readable_findings
from rebandit_papers.tidy import read_csvs

start_log(snakemake)
logs, curves = read_csvs(snakemake.input.logs), read_csvs([snakemake.input.curves])
checks = bootstrap_checks(logs, curves, snakemake.params.level).assign(
    reading=snakemake.params.words
)
write_table(checks, readable_findings(checks), snakemake.output, snakemake.params.caption)
