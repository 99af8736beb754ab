# Snakemake reads this folder by itself. A key here would outrank that of any other profile.
rerun-incomplete: true
# The default scheduler solves an integer program in a subprocess whenever a job ends.
scheduler: greedy
