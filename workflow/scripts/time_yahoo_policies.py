from rebandit.logs.store import open_store
from rebandit.papers.tables import write_csv
from rebandit.papers.yahoo.timing import measure_times

times = measure_times(open_store(snakemake.input.log), snakemake.params.seconds)
write_csv(times, snakemake.output[0])
