# The search of both papers' readings. Not in the default run, whose audit reads its tables.


include: "../plans/search.smk"


wildcard_constraints:
    paper="|".join(SEARCH_POINTS),
    batch=r"\d+",


rule screen_readings:
    input:
        FIRST_RUN,
        unpack(lambda w: PUBLISHED[w.paper]),
    output:
        "results/search/{paper}/screen/{batch}.csv",
    log:
        "results/logs/screen_readings/{paper}-{batch}.log",
    benchmark:
        "results/benchmarks/screen_readings/{paper}-{batch}.tsv"
    resources:
        mem_mb=2000,
    params:
        code=code_of("search/screen_readings"),
        raw=content_of(search_published),
        points=search_batch,
        settings=search_settings("screen"),
    script:
        "../scripts/search/screen_readings.py"


rule pick_readings:
    input:
        screened=lambda w: search_files("screen", w.paper),
        as_stated="results/audit/{paper}/stated/trials.csv",
    output:
        "results/search/{paper}/to_confirm.csv",
    log:
        "results/logs/pick_readings/{paper}.log",
    benchmark:
        "results/benchmarks/pick_readings/{paper}.tsv"
    localrule: True
    params:
        code=code_of("search/pick_readings"),
        points=lambda w: SEARCH_POINTS[w.paper],
        search=SEARCH_CHOICE,
    script:
        "../scripts/search/pick_readings.py"


rule confirm_readings:
    input:
        unpack(lambda w: PUBLISHED[w.paper]),
        wanted=rules.pick_readings.output[0],
    output:
        "results/search/{paper}/confirm/{batch}.csv",
    log:
        "results/logs/confirm_readings/{paper}-{batch}.log",
    benchmark:
        "results/benchmarks/confirm_readings/{paper}-{batch}.tsv"
    resources:
        mem_mb=3000,
    params:
        code=code_of("search/confirm_readings"),
        raw=content_of(search_published),
        points=search_batch,
        settings=search_settings("confirm"),
    script:
        "../scripts/search/confirm_readings.py"


rule tabulate_search:
    input:
        **{stage: search_files(stage, *SEARCH_POINTS) for stage in ("screen", "confirm")},
    output:
        readings=table_files("search/readings"),
        pictures=final("search/readings", "pdf", "png"),
        shares=final("search/shares", "csv"),
        confirmed=final("search/confirmed", "csv"),
        record=final("search/readings", "config.json"),
    log:
        "results/logs/tabulate_search/job.log",
    benchmark:
        "results/benchmarks/tabulate_search/job.tsv"
    localrule: True
    params:
        code=code_of("search/tabulate_search"),
        points=SEARCH_POINTS,
        search=SEARCH_CHOICE,
        figure_words=lambda _: [
            stated.figure_readings(CHOU_STATED.changed(each), CHOU)
            for each in SEARCH_POINTS["chou2014"]
        ],
        record=config_behind("search/readings", config),
        caption=captions.search_table_caption(config),
        figure_caption=captions.search_figure_caption(config),
    script:
        "../scripts/search/tabulate_search.py"


LONG_TARGETS |= {"search": [*rules.tabulate_search.output, *rules.tabulate_search.input]}
