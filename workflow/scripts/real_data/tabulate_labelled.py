from rebandit_papers.real_data.summaries import summarise_labelled
from rebandit_papers.tidy import read_csvs, write_csv
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
write_csv(summarise_labelled(read_csvs(snakemake.input)), snakemake.output[0])
