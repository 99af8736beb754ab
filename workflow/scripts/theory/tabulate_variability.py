from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.audit.sensitivity_tables import readable_variability
from rebandit_papers.nicol2014.variability import learners_variability
from rebandit_papers.presentation.tables import write_table

start_log(snakemake)
tables = [pd.read_csv(snakemake.input.fixed).assign(under="ours", reading="unstated")]
for name, (bonus, words) in snakemake.params.readings.items():
    learners = learners_variability(pd.read_csv(snakemake.input[name]), bonus)
    tables.append(learners.assign(under=name, reading=words))
table = pd.concat(tables, ignore_index=True).assign(data="simulated")
write_table(table, readable_variability(table), snakemake.output, snakemake.params.caption)
