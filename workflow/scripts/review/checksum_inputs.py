from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.provenance import write_checksums

start_log(snakemake)
files = dict(zip(snakemake.params.names, snakemake.input.files, strict=True))
write_checksums(files, snakemake.output[0])
