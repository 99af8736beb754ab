from rebandit_papers.workflow.job_log import start_log

from rebandit_papers.audit.chou_numbers import ChouCase, SavedResults, chou_curves
from rebandit_papers.audit.chou_prose import chou_claims
from rebandit_papers.audit.claims import try_claims
from rebandit_papers.audit.curves import controls
from rebandit_papers.audit.rules import Rules
from rebandit_papers.chou2014.reading import Reading
from rebandit_papers.tidy import read_csvs, write_csv

start_log(snakemake)
params, under = snakemake.params, snakemake.wildcards.reading
tables = {name: read_csvs(paths) for name, paths in snakemake.input.items()}
results = SavedResults(Reading(**params.reading), tables.pop("curves"), tables.pop("terms", None))
case = ChouCase(results, tables, Rules(**params.settings["rules"]), params.settings)
claims, curves = (
    [each for each in family(case) if under != "table" or each.source == "Table 3"]
    for family in (chou_claims, chou_curves)
)
keys = {"paper": "chou2014", "under": under}
trials = try_claims(claims)
words = [params.figure_words.get(source, params.words) for source in trials["source"]]
write_csv(trials.assign(reading=words, **keys), snakemake.output.trials)
write_csv(controls(curves).assign(**keys), snakemake.output.controls)
