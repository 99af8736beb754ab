from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.chou2014.reading import Reading
from rebandit_papers.chou2014.variants import sensitivity_runs
from rebandit_papers.tidy import read_csvs, write_csv

start_log(snakemake)
params = snakemake.params
tables = [
    sensitivity_runs(Reading(**params.stated), change, shape, tuning, params.runs, params.seed)
    for shape, tuning in read_csvs(snakemake.input.tuning).groupby(["d", "K"])
    for change in params.readings
]
write_csv(pd.concat(tables), snakemake.output[0])
