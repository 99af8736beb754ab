from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.audit.chou_numbers import ChouCase, SavedResults, chou_curves
from rebandit_papers.audit.chou_prose import chou_claims
from rebandit_papers.audit.claims import try_claims
from rebandit_papers.audit.curves import controls
from rebandit_papers.audit.rules import Rules
from rebandit_papers.chou2014.reading import Reading
from rebandit_papers.tidy import read_csvs, write_csv

start_log(snakemake)
settings, reading = snakemake.params.settings, Reading(**snakemake.params.reading)
tables = {name: read_csvs(paths) for name, paths in snakemake.input.items()}
results = SavedResults(reading, tables.pop("curves"), tables.pop("terms"))
case = ChouCase(results, tables, Rules(**settings["rules"]), settings)
words = reading.describe(Reading(**settings["stated"]))
keys = {"paper": "chou2014", "under": snakemake.wildcards.reading}
write_csv(try_claims(chou_claims(case), words).assign(**keys), snakemake.output.trials)
write_csv(controls(list(chou_curves(case))).assign(**keys), snakemake.output.controls)
