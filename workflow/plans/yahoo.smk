# What rules/yahoo.smk makes of the config: sources, jobs and files.

from rebandit.readers.yahoo.version import PARSER_VERSION
from rebandit_papers.workflow.user_entries import yahoo_days
from rebandit_papers.yahoo.plan import TABLES, source_of, sources

YAHOO = config["yahoo"]
# Series of daily files, Yahoo's own or simulated ones. From there on both take one route.
try:
    YAHOO_SOURCES = sources(YAHOO, SEED, yahoo_days)
except (ValueError, OSError) as error:
    refuse_config(str(error))
YAHOO_TABLES = {table: source_of(YAHOO, name) for table, name in TABLES.items()}
YAHOO_FIG3 = source_of(YAHOO, "r6b", portions=True)


def yahoo_source(wildcards):
    return YAHOO_SOURCES[wildcards.get("yahoo_source") or YAHOO_TABLES[wildcards.yahoo_table]]


def yahoo_day(wildcards):
    return yahoo_source(wildcards).days[wildcards.yahoo_day]


def yahoo_raw_day(wildcards):
    return [] if yahoo_source(wildcards).page else yahoo_day(wildcards)


def yahoo_parts(stage, source):
    jobs = YAHOO_SOURCES[source].jobs[stage]
    return [f"results/yahoo/{source}/{stage}/{part}.csv" for part in parts(jobs)]


def yahoo_truth(source):
    return yahoo_parts("truth", source) if YAHOO_SOURCES[source].page else []
