# snakemake --profile profiles/slurm
executor: slurm
jobs: 100
local-cores: 2
# A shared disk may show a finished job's files late.
latency-wait: 60
rerun-incomplete: true
