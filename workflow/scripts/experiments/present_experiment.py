from rebandit_papers.workflow.job_log import start_log

from itertools import product
from pathlib import Path

import numpy as np

from rebandit_papers.experiments.page import present
from rebandit_papers.tidy import read_csvs

start_log(snakemake)
entry, files = snakemake.params.entry, snakemake.input
pairs = list(product(entry["environments"], entry["policies"]))
cases = [(*pair, estimator) for pair in pairs for estimator in entry["estimators"]]
saved = ({key: array[()] for key, array in np.load(path).items()} for path in files.runs)
logs = {case: read_csvs([path]) for case, path in zip(cases, files.estimates, strict=True)}
present(entry, dict(zip(pairs, saved, strict=True)), logs, Path(snakemake.output[0]).parent)
