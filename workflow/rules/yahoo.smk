# The Yahoo experiments: Chou et al.'s Tables 1, 2, 4 and 5, and Nicol et al.'s Figure 3.


include: "../plans/yahoo.smk"


wildcard_constraints:
    yahoo_source="|".join(YAHOO_SOURCES),
    yahoo_table="|".join(YAHOO_TABLES),
    yahoo_use="head|clicks",
    yahoo_day="[^/]+",


rule simulate_yahoo_day:
    input:
        FIRST_RUN,
    output:
        "results/yahoo/{yahoo_source}/simulated.gz",
    log:
        "results/logs/simulate_yahoo_day/{yahoo_source}.log",
    benchmark:
        "results/benchmarks/simulate_yahoo_day/{yahoo_source}.tsv"
    priority: 20
    params:
        code=code_of("yahoo/simulate_yahoo_day"),
        page=lambda w: yahoo_source(w).page,
    script:
        "../scripts/yahoo/simulate_yahoo_day.py"


rule convert_yahoo_day:
    input:
        FIRST_RUN,
        day=yahoo_day,
    output:
        directory("results/yahoo/{yahoo_source}/days/{yahoo_day}"),
    log:
        "results/logs/convert_yahoo_day/{yahoo_source}-{yahoo_day}.log",
    benchmark:
        "results/benchmarks/convert_yahoo_day/{yahoo_source}-{yahoo_day}.tsv"
    priority: 20
    resources:
        runtime=60,  # a day of R6A takes seconds as gz, but bzip2 is far slower
    params:
        code=PARSER_VERSION,
        raw=content_of(yahoo_raw_day),
    script:
        "../scripts/yahoo/convert_yahoo_day.py"


rule join_yahoo_days:
    """The tables need the first visits; Figure 3 needs every visit, but no contexts."""
    input:
        lambda w: [f"results/yahoo/{w.yahoo_source}/days/{day}" for day in yahoo_source(w).days],
    output:
        directory("results/yahoo/{yahoo_source}/{yahoo_use}"),
    log:
        "results/logs/join_yahoo_days/{yahoo_source}-{yahoo_use}.log",
    benchmark:
        "results/benchmarks/join_yahoo_days/{yahoo_source}-{yahoo_use}.tsv"
    priority: 20
    params:
        code=PARSER_VERSION,
        visits=lambda w: yahoo_source(w).visits if w.yahoo_use == "head" else None,
    script:
        "../scripts/yahoo/join_yahoo_days.py"


rule tune_yahoo_policies:
    input:
        log="results/yahoo/{yahoo_source}/head",
    output:
        "results/yahoo/{yahoo_source}/tuning/{part}.csv",
    log:
        "results/logs/tune_yahoo_policies/{yahoo_source}-{part}.log",
    benchmark:
        "results/benchmarks/tune_yahoo_policies/{yahoo_source}-{part}.tsv"
    priority: 20
    params:
        code=code_of("yahoo/tune_yahoo_policies"),
        visits=lambda w: yahoo_source(w).visits,
        grid=lambda w: yahoo_source(w).grid,
        seed=SEED,
    script:
        "../scripts/yahoo/tune_yahoo_policies.py"


rule replay_yahoo_policies:
    input:
        log="results/yahoo/{yahoo_source}/head",
        tuning=lambda w: yahoo_parts("tuning", w.yahoo_source),
    output:
        "results/yahoo/{yahoo_source}/testing/{part}.csv",
    log:
        "results/logs/replay_yahoo_policies/{yahoo_source}-{part}.log",
    benchmark:
        "results/benchmarks/replay_yahoo_policies/{yahoo_source}-{part}.tsv"
    priority: 15
    resources:
        runtime=30,
    params:
        code=code_of("yahoo/replay_yahoo_policies"),
        visits=lambda w: yahoo_source(w).visits,
        grid=lambda w: yahoo_source(w).grid,
        seed=SEED,
    script:
        "../scripts/yahoo/replay_yahoo_policies.py"


rule run_yahoo_truth:
    input:
        tuning=lambda w: yahoo_parts("tuning", w.yahoo_source),
    output:
        "results/yahoo/{yahoo_source}/truth/{part}.csv",
    log:
        "results/logs/run_yahoo_truth/{yahoo_source}-{part}.log",
    benchmark:
        "results/benchmarks/run_yahoo_truth/{yahoo_source}-{part}.tsv"
    priority: 15
    resources:
        runtime=30,
    params:
        code=code_of("yahoo/run_yahoo_truth"),
        page=lambda w: yahoo_source(w).page,
        visits=lambda w: yahoo_source(w).visits,
        grid=lambda w: yahoo_source(w).grid,
        runs=lambda w: yahoo_source(w).truth_runs,
    script:
        "../scripts/yahoo/run_yahoo_truth.py"


rule score_yahoo_portions:
    input:
        log="results/yahoo/{yahoo_source}/clicks",
    output:
        "results/yahoo/{yahoo_source}/portions/{part}.csv",
    log:
        "results/logs/score_yahoo_portions/{yahoo_source}-{part}.log",
    benchmark:
        "results/benchmarks/score_yahoo_portions/{yahoo_source}-{part}.tsv"
    priority: 10
    params:
        code=code_of("yahoo/score_yahoo_portions"),
        protocol=YAHOO["fig3"],
        page=lambda w: yahoo_source(w).page,
        runs=lambda w: yahoo_source(w).truth_runs,
        seed=SEED,
    script:
        "../scripts/yahoo/score_yahoo_portions.py"


# A timing has the machine to itself, so its loops are compiled beforehand, beside other jobs.
rule compile_timed_loops:
    input:
        FIRST_RUN,
    output:
        touch("results/yahoo/timed_loops_compiled"),
    log:
        "results/logs/compile_timed_loops/job.log",
    benchmark:
        "results/benchmarks/compile_timed_loops/job.tsv"
    priority: 5
    params:
        code=code_of("yahoo/compile_timed_loops"),
    script:
        "../scripts/yahoo/compile_timed_loops.py"


rule time_yahoo_policies:
    input:
        rules.compile_timed_loops.output,
        log="results/yahoo/{yahoo_source}/head",
    output:
        "results/yahoo/{yahoo_source}/times.csv",
    log:
        "results/logs/time_yahoo_policies/{yahoo_source}.log",
    benchmark:
        "results/benchmarks/time_yahoo_policies/{yahoo_source}.tsv"
    threads: whole_machine
    resources:
        cpus_per_task=1,
        slurm_extra="'--exclusive'",
    params:
        code=code_of("yahoo/time_yahoo_policies"),
        seconds=YAHOO["timing_seconds"],
    script:
        "../scripts/yahoo/time_yahoo_policies.py"


rule time_chou_claims:
    input:
        rules.compile_timed_loops.output,
    output:
        final("chou2014/claims_times", "csv"),
    log:
        "results/logs/time_chou_claims/job.log",
    benchmark:
        "results/benchmarks/time_chou_claims/job.tsv"
    threads: whole_machine
    resources:
        cpus_per_task=1,
        slurm_extra="'--exclusive'",
    params:
        code=code_of("yahoo/time_chou_claims"),
        timing=config["audit"]["timing"],
        seed=SEED,
        caption=captions.claims_times_caption(config["audit"]["timing"]["repeats"]),
    script:
        "../scripts/yahoo/time_chou_claims.py"


rule tabulate_yahoo_ctrs:
    input:
        testing=lambda w: yahoo_parts("testing", YAHOO_TABLES[w.yahoo_table]),
        truth=lambda w: yahoo_truth(YAHOO_TABLES[w.yahoo_table]),
        published=published("chou2014_yahoo_tables"),
    output:
        table_files("chou2014/{yahoo_table}"),
    log:
        "results/logs/tabulate_yahoo_ctrs/{yahoo_table}.log",
    benchmark:
        "results/benchmarks/tabulate_yahoo_ctrs/{yahoo_table}.tsv"
    localrule: True
    params:
        code=code_of("yahoo/tabulate_yahoo_ctrs"),
        raw=content_of(published("chou2014_yahoo_tables")),
        data=lambda w: yahoo_source(w).data,
        reading=lambda w: stated.tables_set_up(yahoo_source(w)).reading(stated.UNSTATED),
        caption=lambda w: captions.ctr_caption(w.yahoo_table, yahoo_source(w)),
    script:
        "../scripts/yahoo/tabulate_yahoo_ctrs.py"


rule tabulate_yahoo_times:
    input:
        times=lambda w: f"results/yahoo/{YAHOO_TABLES[w.yahoo_table]}/times.csv",
        published=published("chou2014_yahoo_tables"),
    output:
        table_files("chou2014/{yahoo_table}_times"),
    log:
        "results/logs/tabulate_yahoo_times/{yahoo_table}.log",
    benchmark:
        "results/benchmarks/tabulate_yahoo_times/{yahoo_table}.tsv"
    localrule: True
    params:
        code=code_of("yahoo/tabulate_yahoo_times"),
        raw=content_of(published("chou2014_yahoo_tables")),
        data=lambda w: yahoo_source(w).data,
        caption=lambda w: captions.times_caption(w.yahoo_table, yahoo_source(w).data),
    script:
        "../scripts/yahoo/tabulate_yahoo_times.py"


rule plot_yahoo_portions:
    input:
        portions=yahoo_parts("portions", YAHOO_FIG3),
        published=published("nicol2014_fig3"),
    output:
        figure_files("nicol2014/fig3"),
        final("nicol2014/fig3_marks", "csv"),
    log:
        "results/logs/plot_yahoo_portions/job.log",
    benchmark:
        "results/benchmarks/plot_yahoo_portions/job.tsv"
    localrule: True
    params:
        code=code_of("yahoo/plot_yahoo_portions"),
        raw=content_of(published("nicol2014_fig3")),
        data=YAHOO_SOURCES[YAHOO_FIG3].data,
        reading=stated.portions_set_up(YAHOO["fig3"]).reading(stated.UNSTATED),
        caption=captions.portions_caption(YAHOO["fig3"], YAHOO_SOURCES[YAHOO_FIG3].data),
    script:
        "../scripts/yahoo/plot_yahoo_portions.py"


TARGETS |= {
    **{
        f"chou2014_{table}": [
            *table_files(f"chou2014/{table}"),
            *table_files(f"chou2014/{table}_times"),
            *yahoo_parts("testing", source),
            *yahoo_truth(source),
        ]
        for table, source in YAHOO_TABLES.items()
    },
    "nicol2014_fig3": [*rules.plot_yahoo_portions.output, *yahoo_parts("portions", YAHOO_FIG3)],
}
