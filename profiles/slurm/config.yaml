# snakemake --profile profiles/slurm
executor: slurm
jobs: 100
local-cores: 2
# A shared disk may show a finished job's files late.
latency-wait: 60
# A rule that needs more says so itself. Add your slurm_account and slurm_partition here.
default-resources:
  mem_mb: 1000
  runtime: 15
