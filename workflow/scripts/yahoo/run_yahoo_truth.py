from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.environments.front_page import FrontPage
from rebandit_papers.tidy import read_csvs, share, write_csv
from rebandit_papers.yahoo.protocol import choose, policy_of
from rebandit_papers.yahoo.truth import online_ctrs

start_log(snakemake)
params = snakemake.params
page, testing = FrontPage(*params.page), (params.visits[0], sum(params.visits))
chosen = choose(read_csvs(snakemake.input.tuning), params.grid)
rows = [
    {"series": point["series"], "ctr": ctr}
    for point in chosen[share(snakemake.wildcards.part)]
    for ctr in online_ctrs(policy_of(point), page, *testing, params.runs[point["series"]])
]
write_csv(pd.DataFrame(rows), snakemake.output[0])
