from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit._utils.user_code import user_code_errors
from rebandit_papers.chou2014.data import Panel, load_samples
from rebandit_papers.chou2014.extras import extra_candidates
from rebandit_papers.chou2014.reading import Reading
from rebandit_papers.chou2014.runs import Runs
from rebandit_papers.tidy import write_csv

start_log(snakemake)
params = snakemake.params
reading = Reading(**params.reading)
panel = Panel.under(reading, params.shape, params.seed)
series = snakemake.wildcards.extra
tried = extra_candidates(params.entry, reading)
paper, fresh = (
    Runs(load_samples(snakemake.input.data)),
    Runs(panel.samples("fresh", params.fresh_runs)),
)
with user_code_errors():
    point, policy = paper.best(series, tried, reading)
    best = {series: policy}
    tables = {"paper": paper.table(best, reading), "fresh": fresh.table(best, reading)}
curves = pd.concat(table.assign(seeds=seeds) for seeds, table in tables.items())
write_csv(pd.DataFrame([{"series": series, **point, **panel.keys}]), snakemake.output.tuning)
write_csv(curves[curves["series"] == series].assign(**panel.keys), snakemake.output.curves)
