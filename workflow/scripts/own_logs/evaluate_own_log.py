from rebandit_papers.workflow.job_log import start_log

import json

from rebandit._utils.files import write_text
from rebandit.errors import InputError
from rebandit.reporting.assess import assess

start_log(snakemake)
entry = dict(snakemake.params.entry)
try:
    report = assess(entry.pop("log"), threads=snakemake.threads, **entry)
except InputError as error:
    raise InputError(f"evaluations.{snakemake.wildcards.evaluation}: {error}") from None
write_text(json.dumps(report.pop("curves")) + "\n", snakemake.output.curves)
write_text(json.dumps(report, indent=2) + "\n", snakemake.output.report)
