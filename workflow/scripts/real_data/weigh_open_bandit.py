from rebandit_papers.workflow.job_log import start_log

from rebandit.readers.open_bandit import read_open_bandit
from rebandit_papers.real_data.propensities import uniform_ctr
from rebandit_papers.tidy import write_csv

start_log(snakemake)
random, bts = map(read_open_bandit, snakemake.input.logs)
table = uniform_ctr(random, bts, snakemake.params.level, snakemake.params.floor)
table.insert(0, "campaign", snakemake.wildcards.campaign)
write_csv(table, snakemake.output[0])
