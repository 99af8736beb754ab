from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.real_data.retrieve import retrieve_sample

start_log(snakemake)
retrieve_sample(snakemake.params.requirement, snakemake.params.sha256, snakemake.output)
