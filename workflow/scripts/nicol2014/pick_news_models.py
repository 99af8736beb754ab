import pandas as pd

from rebandit_papers.nicol2014.news_tables import nearest_models
from rebandit_papers.tidy import write_csv
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
params, pool = snakemake.params, []
if snakemake.input:
    pool = nearest_models(*map(pd.read_csv, snakemake.input), params.bonus, params.nearest)
write_csv(pd.DataFrame({"model": pool}), snakemake.output[0])
