from rebandit_papers.workflow.job_log import start_log

import numpy as np

from rebandit._utils.files import atomic
from rebandit_papers.experiments.runs import Environment, tune_and_run

start_log(snakemake)
job = snakemake.params.job
environment = Environment(job["environment"], job["steps"], job["seed"])
results = tune_and_run(environment, job["policy"], job["tuning_runs"], job["runs"])
with atomic(snakemake.output[0]) as partial:
    np.savez(partial, **results)
