from rebandit_papers.workflow.job_log import start_log

import numpy as np

from rebandit_papers.experiments.offline import estimate_logs
from rebandit_papers.experiments.runs import Environment
from rebandit_papers.tidy import write_csv

start_log(snakemake)
job = snakemake.params.job
environment = Environment(job["environment"], job["steps"], job["seed"])
policy = environment.candidates(job["policy"])[str(np.load(snakemake.input[0])["chosen"])]
table = estimate_logs(environment, policy, job["estimator"], job["level"], job["logs"])
write_csv(table, snakemake.output[0])
