from rebandit_papers.workflow.job_log import start_log

import pandas as pd

from rebandit_papers.nicol2014.variability import variability
from rebandit_papers.theory.fixed_runs import CHOICES, run_fixed, run_limit
from rebandit_papers.theory.replicates import FINITE, LIMIT, error_curves
from rebandit_papers.tidy import write_csv

start_log(snakemake)
config, seed = snakemake.params.config, snakemake.params.seed
common = (config["fixed_logs"], config["replicates"], config["level"], seed)
randomised = run_fixed("randomised", sorted({*config["sizes"], config["interval_size"]}), *common)
deterministic = run_fixed("deterministic", [config["interval_size"]], *common)
limit = run_limit("randomised", config["limit_sizes"], config["limit_logs"], seed)
write_csv(pd.concat([randomised, deterministic]), snakemake.output.logs)
curves = [error_curves(randomised, FINITE), error_curves(limit, LIMIT)]
write_csv(pd.concat(curves), snakemake.output.curves)
limits = [
    run_limit(name, [config["interval_size"]], config["limit_logs"], seed) for name in CHOICES
]
logs = pd.concat(limits).rename(columns={"bred": "value", "spread": "sd"}).reset_index(names="run")
write_csv(variability(logs.assign(replicates=float("inf"))), snakemake.output.variability)
