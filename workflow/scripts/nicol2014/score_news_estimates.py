from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.nicol2014.news_tables import with_errors
from rebandit_papers.tidy import read_csvs, write_csv

start_log(snakemake)
errors = with_errors(read_csvs(snakemake.input.estimates), pd.read_csv(snakemake.input.truths))
write_csv(errors, snakemake.output[0])
