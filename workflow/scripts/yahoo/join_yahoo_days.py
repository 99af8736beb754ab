from rebandit_papers.workflow.job_log import start_log

from rebandit.errors import InputError
from rebandit.logs.store import merge_stores, open_store

start_log(snakemake)
visits, store = snakemake.params.visits, snakemake.output[0]
merge_stores(snakemake.input, store, visits and sum(visits), contexts=visits is not None)
if visits and (found := len(open_store(store))) < sum(visits):
    raise InputError(
        f"yahoo.{snakemake.wildcards.yahoo_source}: the protocol needs {visits[0]:,} tuning and "
        f"{visits[1]:,} testing visits, but the daily files hold {found:,}. Add files, or lower "
        "yahoo.full.testing_visits."
    )
