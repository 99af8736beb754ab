from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.search.trials import try_readings
from rebandit_papers.tidy import write_csv

start_log(snakemake)
params, paper = snakemake.params, snakemake.wildcards.paper
published = {name: pd.read_csv(path) for name, path in snakemake.input.items()}
wanted = published.pop("wanted")
trials = try_readings(paper, "confirm", params.points, params.settings, published, wanted)
write_csv(trials.merge(wanted).assign(paper=paper), snakemake.output[0])
