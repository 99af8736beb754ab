from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.provenance import write_provenance

start_log(snakemake)
params = snakemake.params
write_provenance(params.config, params.packages, snakemake.input[0], snakemake.output[0])
