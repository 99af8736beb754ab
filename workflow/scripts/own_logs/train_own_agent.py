from rebandit_papers.workflow.job_log import start_log

from rebandit._utils.formatting import printable
from rebandit.errors import InputError
from rebandit.reporting.training import train_and_save

start_log(snakemake)
entry = dict(snakemake.params.entry)
entry |= entry.pop("train")
try:
    summary = train_and_save(entry.pop("log"), output=snakemake.output.agent, **entry)
except InputError as error:
    raise InputError(f"evaluations.{snakemake.wildcards.evaluation}: {error}") from None
# Plain lines, so that a change to the report's look does not train the agent again.
print(printable(f"Trained {summary['chosen'] or summary['policy']}."))
for line in (*summary["notes"], *(f"Warning: {each}" for each in summary["warnings"])):
    print(printable(line))
