import pandas as pd

from rebandit.papers.nicol2014.news_tables import with_errors
from rebandit.papers.tables import read_csvs, write_csv

errors = with_errors(read_csvs(snakemake.input.estimates), pd.read_csv(snakemake.input.truths))
write_csv(errors, snakemake.output[0])
