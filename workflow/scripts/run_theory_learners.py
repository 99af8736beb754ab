from rebandit.papers.tables import write_csv
from rebandit.papers.theory.learner_runs import run_learners

write_csv(run_learners(snakemake.params.config, snakemake.params.seed), snakemake.output[0])
