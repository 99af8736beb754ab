from rebandit_papers.workflow.job_log import start_log

from pathlib import Path

from rebandit._utils.files import write_text
from rebandit_papers.audit.claims import Outputs
from rebandit_papers.audit.judge import judge
from rebandit_papers.audit.report import claims_page
from rebandit_papers.audit.rules import Rules
from rebandit_papers.audit.theory import silent_checks
from rebandit_papers.tidy import read_csvs, write_csv

start_log(snakemake)
params = snakemake.params
files = {
    **dict(snakemake.input.items()),
    **{Path(name).stem: [path] for name, (path, _) in params.long_tables.items()},
}
outputs = Outputs({name: read_csvs(paths) for name, paths in files.items()}, Rules(**params.rules))
claims = judge(outputs, files)
csv, page = snakemake.output
write_csv(claims, csv)
write_text(claims_page(claims, outputs.rules, silent_checks(outputs), params.notices), page)
