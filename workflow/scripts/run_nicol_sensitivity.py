import pandas as pd

from rebandit.papers.nicol2014.news_runs import NewsStudy
from rebandit.papers.nicol2014.sensitivity import reading_runs
from rebandit.papers.tables import write_csv

study, plan = NewsStudy(**snakemake.params.study), snakemake.params.plan
tables = [reading_runs(study, change, plan) for change in plan["readings"]]
write_csv(pd.concat(tables), snakemake.output[0])
