from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.theory.fixed_runs import run_fixed, run_limit
from rebandit_papers.theory.replicates import FINITE, LIMIT, error_curves
from rebandit_papers.tidy import write_csv

start_log(snakemake)
config, seed = snakemake.params.config, snakemake.params.seed
common = (config["fixed_logs"], config["replicates"], config["level"], seed)
randomised = run_fixed("randomised", sorted({*config["sizes"], config["interval_size"]}), *common)
deterministic = run_fixed("deterministic", [config["interval_size"]], *common)
limit = run_limit(config["limit_sizes"], config["limit_logs"], seed)
write_csv(pd.concat([randomised, deterministic]), snakemake.output.logs)
curves = [error_curves(randomised, FINITE), error_curves(limit, LIMIT)]
write_csv(pd.concat(curves), snakemake.output.curves)
