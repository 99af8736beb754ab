from rebandit.files import write_text
from rebandit.papers.audit.claims import COLUMNS
from rebandit.papers.audit.judge import judge
from rebandit.papers.audit.report import claims_page
from rebandit.papers.tables import read_csvs, write_csv

files, settings = dict(snakemake.input.items()), snakemake.params.settings
claims = judge({name: read_csvs(paths) for name, paths in files.items()}, files, settings)
csv, page = snakemake.output
write_csv(claims[COLUMNS], csv)
write_text(claims_page(claims, settings["audit"]["rules"]), page)
