from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.audit.claims import try_claims
from rebandit_papers.audit.curves import controls
from rebandit_papers.audit.nicol_numbers import NewsCase, news_curves
from rebandit_papers.audit.nicol_prose import news_claims
from rebandit_papers.audit.rules import Rules
from rebandit_papers.nicol2014.reading import Reading
from rebandit_papers.tidy import read_csvs, write_csv

start_log(snakemake)
params, reading = snakemake.params, Reading(**snakemake.params.reading)
tables = {name: read_csvs(paths) for name, paths in snakemake.input.items()}
case = NewsCase(reading, tables.__getitem__, tables, Rules(**params.rules))
keys = {"paper": "nicol2014", "under": snakemake.wildcards.reading}
write_csv(try_claims(news_claims(case), params.words).assign(**keys), snakemake.output.trials)
write_csv(controls(list(news_curves(case))).assign(**keys), snakemake.output.controls)
