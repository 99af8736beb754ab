from rebandit_papers.theory.learner_runs import run_learners
from rebandit_papers.tidy import write_csv
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
write_csv(run_learners(snakemake.params.config, snakemake.params.seed), snakemake.output[0])
