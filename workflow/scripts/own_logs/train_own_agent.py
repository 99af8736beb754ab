from rebandit.errors import InputError
from rebandit.reporting.text import training
from rebandit.reporting.training import train_and_save
from rebandit_papers.workflow.job_log import start_log

start_log(snakemake)
entry = dict(snakemake.params.entry)
settings = {"output": snakemake.output.agent, **entry.pop("train")}
try:
    print(training(train_and_save(entry.pop("log"), **settings, **entry)))
except InputError as error:
    raise InputError(f"evaluations.{snakemake.wildcards.evaluation}: {error}") from None
