from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.tidy import write_csv

start_log(snakemake)
inputs, tables = snakemake.input, []
for case, *paths in zip(
    snakemake.params.cases, inputs.estimates, inputs.rivals, inputs.truths, strict=True
):
    estimates, rivals, truths = map(pd.read_csv, paths)
    table = estimates.assign(**case, instance=estimates["log"] % truths["instance"].nunique())
    table = table[[*case, "instance", *estimates]]
    tables.append(table.merge(rivals, how="left").merge(truths, how="left"))
write_csv(pd.concat(tables).round(5).assign(data="simulated"), snakemake.output[0])
