# Snakemake reads this folder by itself.
rerun-incomplete: true
# The default scheduler solves an integer program in a subprocess whenever a job ends.
scheduler: greedy
# `--cores` overrides this; `--report` and `--dry-run` need a number too.
cores: all
