from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.search.choice import to_confirm
from rebandit_papers.tidy import read_csvs, write_csv

start_log(snakemake)
screened, as_stated = read_csvs(snakemake.input.screened), read_csvs([snakemake.input.as_stated])
params, paper = snakemake.params, snakemake.wildcards.paper
write_csv(to_confirm(screened, as_stated, paper, params.points, params.search), snakemake.output[0])
