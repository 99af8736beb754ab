from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.nicol2014.news_tables import nearest_models
from rebandit_papers.tidy import write_csv

start_log(snakemake)
singles, published = map(pd.read_csv, snakemake.input)
pool = nearest_models(singles, published, snakemake.params.bonus, snakemake.params.nearest)
write_csv(pd.DataFrame({"model": pool}), snakemake.output[0])
