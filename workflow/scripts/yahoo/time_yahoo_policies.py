from rebandit_papers.workflow.job_log import start_log

from rebandit.logs.store import open_store
from rebandit_papers.tidy import write_csv
from rebandit_papers.yahoo.timing import measure_times

start_log(snakemake)
times = measure_times(open_store(snakemake.input.log), snakemake.params.seconds)
write_csv(times, snakemake.output[0])
