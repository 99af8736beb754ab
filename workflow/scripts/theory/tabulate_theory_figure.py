from rebandit_papers.theory.bootstrap_findings import coverage_table
from rebandit_papers.theory.findings import labelled
from rebandit_papers.theory.regret_findings import SETTING
from rebandit_papers.tidy import mean_and_se, read_csvs, write_csv
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
table = read_csvs(snakemake.input)
if snakemake.params.figure == "regret":
    table = mean_and_se(table, [*SETTING, "series", "T"])
elif snakemake.params.figure == "coverage":
    table = coverage_table(table, snakemake.params.level)
write_csv(labelled(table), snakemake.output[0])
