from rebandit_papers.workflow.job_log import start_log

from rebandit.readers.yahoo.convert import convert

start_log(snakemake)
for warning in convert(snakemake.input.day, snakemake.output[0]):
    print(warning)
