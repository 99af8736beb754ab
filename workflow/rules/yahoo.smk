# The Yahoo experiments: Chou et al.'s Tables 1, 2, 4 and 5, and Nicol et al.'s Figure 3.

from rebandit.readers.yahoo.version import PARSER_VERSION
from rebandit_papers.yahoo import captions, plan

YAHOO = config["yahoo"]


def yahoo_sources():
    """Series of daily files, Yahoo's own or simulated ones. From there on both take one route."""
    try:
        return plan.sources(YAHOO, SEED)
    except (ValueError, OSError) as error:
        raise WorkflowError(f"The config was refused:\n  {error}") from None


YAHOO_SOURCES = yahoo_sources()
YAHOO_TABLES = {table: plan.source_of(YAHOO, name) for table, name in plan.TABLES.items()}
YAHOO_FIG3 = plan.source_of(YAHOO, "r6b", portions=True)


wildcard_constraints:
    yahoo_source="|".join(YAHOO_SOURCES),
    yahoo_table="|".join(YAHOO_TABLES),
    yahoo_use="head|clicks",
    yahoo_day="[^/]+",
    yahoo_part=r"\d+of\d+",


def yahoo_fact(name):
    """A function of the wildcards that gives one field of the job's source."""
    return lambda w: getattr(
        YAHOO_SOURCES[w.get("yahoo_source") or YAHOO_TABLES[w.yahoo_table]], name
    )


def yahoo_parts(stage, source):
    parts = YAHOO_SOURCES[source].jobs[stage]
    return [f"results/yahoo/{source}/{stage}/{part + 1}of{parts}.csv" for part in range(parts)]


def yahoo_truth(source):
    return yahoo_parts("truth", source) if YAHOO_SOURCES[source].page else []


rule simulate_yahoo_day:
    output:
        "results/yahoo/{yahoo_source}/simulated.gz",
    priority: 20
    params:
        page=yahoo_fact("page"),
    run:
        job(locals())


rule convert_yahoo_day:
    input:
        lambda w: YAHOO_SOURCES[w.yahoo_source].days[w.yahoo_day],
    output:
        directory("results/yahoo/{yahoo_source}/days/{yahoo_day}"),
    priority: 20
    resources:
        runtime=60,  # a day of R6A takes seconds as gz, but bzip2 is far slower
    params:
        code=PARSER_VERSION,
    run:
        job(locals())


rule join_yahoo_days:
    """The tables need the first visits; Figure 3 needs every visit, but no contexts."""
    input:
        lambda w: [
            f"results/yahoo/{w.yahoo_source}/days/{day}"
            for day in YAHOO_SOURCES[w.yahoo_source].days
        ],
    output:
        directory("results/yahoo/{yahoo_source}/{yahoo_use}"),
    priority: 20
    params:
        code=PARSER_VERSION,
        visits=lambda w: yahoo_fact("visits")(w) if w.yahoo_use == "head" else None,
    run:
        job(locals())


rule tune_yahoo_policies:
    input:
        log="results/yahoo/{yahoo_source}/head",
    output:
        "results/yahoo/{yahoo_source}/tuning/{yahoo_part}.csv",
    priority: 20
    params:
        visits=yahoo_fact("visits"),
        grid=yahoo_fact("grid"),
        seed=SEED,
    run:
        job(locals())


rule replay_yahoo_policies:
    input:
        log="results/yahoo/{yahoo_source}/head",
        tuning=lambda w: yahoo_parts("tuning", w.yahoo_source),
    output:
        "results/yahoo/{yahoo_source}/testing/{yahoo_part}.csv",
    priority: 15
    resources:
        runtime=30,
    params:
        visits=yahoo_fact("visits"),
        grid=yahoo_fact("grid"),
        seed=SEED,
    run:
        job(locals())


rule run_yahoo_truth:
    input:
        tuning=lambda w: yahoo_parts("tuning", w.yahoo_source),
    output:
        "results/yahoo/{yahoo_source}/truth/{yahoo_part}.csv",
    priority: 15
    resources:
        runtime=30,
    params:
        page=yahoo_fact("page"),
        visits=yahoo_fact("visits"),
        grid=yahoo_fact("grid"),
        runs=yahoo_fact("truth_runs"),
    run:
        job(locals())


# A timing has the machine to itself, so its loops are compiled beforehand, beside other jobs.
rule compile_yahoo_timers:
    input:
        log="results/yahoo/{yahoo_source}/head",
    output:
        "results/yahoo/{yahoo_source}/trial_times.csv",
    params:
        script="time_yahoo_policies",
        seconds=1e-9,
    run:
        job(locals())


rule time_yahoo_policies:
    input:
        rules.compile_yahoo_timers.output,
        log="results/yahoo/{yahoo_source}/head",
    output:
        "results/yahoo/{yahoo_source}/times.csv",
    threads: workflow.cores
    params:
        seconds=YAHOO["timing_seconds"],
    run:
        job(locals())


rule tabulate_yahoo_ctrs:
    input:
        testing=lambda w: yahoo_parts("testing", YAHOO_TABLES[w.yahoo_table]),
        truth=lambda w: yahoo_truth(YAHOO_TABLES[w.yahoo_table]),
        published=resource("published/chou2014_yahoo_tables.csv"),
    output:
        final("chou2014/{yahoo_table}", "csv", "md", "tex"),
    params:
        data=yahoo_fact("data"),
        caption=lambda w: captions.ctr_caption(
            w.yahoo_table, YAHOO_SOURCES[YAHOO_TABLES[w.yahoo_table]]
        ),
    run:
        job(locals())


rule tabulate_yahoo_times:
    input:
        times=lambda w: f"results/yahoo/{YAHOO_TABLES[w.yahoo_table]}/times.csv",
        published=resource("published/chou2014_yahoo_tables.csv"),
    output:
        final("chou2014/{yahoo_table}_times", "csv", "md", "tex"),
    params:
        data=yahoo_fact("data"),
        caption=lambda w: captions.times_caption(w.yahoo_table, yahoo_fact("data")(w)),
    run:
        job(locals())


rule score_yahoo_portions:
    input:
        log="results/yahoo/{yahoo_source}/clicks",
    output:
        "results/yahoo/{yahoo_source}/portions/{yahoo_part}.csv",
    params:
        protocol=YAHOO["fig3"],
        page=yahoo_fact("page"),
        runs=yahoo_fact("truth_runs"),
        seed=SEED,
    run:
        job(locals())


rule plot_yahoo_portions:
    input:
        portions=yahoo_parts("portions", YAHOO_FIG3),
        published=resource("published/nicol2014_fig3.csv"),
    output:
        final("nicol2014/fig3", "csv", "pdf", "png"),
        final("nicol2014/fig3_marks", "csv"),
    params:
        data=YAHOO_SOURCES[YAHOO_FIG3].data,
        caption=captions.fig3_caption(YAHOO["fig3"], YAHOO_SOURCES[YAHOO_FIG3].data),
    run:
        job(locals())


for yahoo_table, yahoo_source in YAHOO_TABLES.items():

    rule:
        name:
            f"chou2014_{yahoo_table}"
        input:
            multiext(f"paper_outputs/chou2014/{yahoo_table}", ".csv", ".md", ".tex"),
            multiext(f"paper_outputs/chou2014/{yahoo_table}_times", ".csv", ".md", ".tex"),
            yahoo_parts("testing", yahoo_source),
            yahoo_truth(yahoo_source),
            f"results/yahoo/{yahoo_source}/times.csv",


rule nicol2014_fig3:
    input:
        rules.plot_yahoo_portions.output,
        rules.plot_yahoo_portions.input.portions,
