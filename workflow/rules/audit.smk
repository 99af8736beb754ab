# A verdict on every claim of both papers.


include: "../plans/audit.smk"


rule try_chou_claims:
    input:
        unpack(audited_files),
        **{name: [path] for name, path in PUBLISHED["chou2014"].items()},
    output:
        trials="results/audit/chou2014/{reading}/trials.csv",
        controls="results/audit/chou2014/{reading}/controls.csv",
    log:
        "results/logs/try_chou_claims/{reading}.log",
    benchmark:
        "results/benchmarks/try_chou_claims/{reading}.tsv"
    localrule: True
    params:
        code=code_of("audit/try_chou_claims"),
        raw=content_of(*PUBLISHED["chou2014"].values()),
        settings=lambda w: {**CHOU_CASE, "fig1_panel": stated.fig1_panel(CHOU, w.reading)},
        words=lambda w: chou_words(CHOU_READINGS[w.reading]),
        figure_words=lambda w: stated.figure_readings(CHOU_READINGS[w.reading], CHOU, w.reading),
        reading=lambda w: vars(CHOU_READINGS[w.reading]),
    script:
        "../scripts/audit/try_chou_claims.py"


rule fit_chou_figure2:
    input:
        FIRST_RUN,
        published=PUBLISHED["chou2014"]["fig2"],
    output:
        "results/audit/chou2014/fig2_fitted/trials.csv",
    log:
        "results/logs/fit_chou_figure2/job.log",
    benchmark:
        "results/benchmarks/fit_chou_figure2/job.tsv"
    params:
        code=code_of("audit/fit_chou_figure2"),
        raw=content_of(PUBLISHED["chou2014"]["fig2"]),
        settings={**CHOU_CASE, "grid": CHOU["grid"], "fresh_runs": CHOU["fresh_runs"]},
        words=stated.chou_set_up(CHOU_STATED, CHOU, "fig2").reading(),
        seed=SEED,
    script:
        "../scripts/audit/fit_chou_figure2.py"


rule try_news_claims:
    input:
        **{name: [path] for name, path in PUBLISHED["nicol2014"].items()},
        singles=lambda w: [news_singles(w)],
        runs=["results/nicol2014/{reading}/runs.csv"],
        errors=["results/nicol2014/{reading}/errors.csv"],
        sweep=["results/nicol2014/{reading}/sweep.csv"],
        twice=["results/nicol2014/{reading}/twice.csv"],
    output:
        trials="results/audit/nicol2014/{reading}/trials.csv",
        controls="results/audit/nicol2014/{reading}/controls.csv",
    log:
        "results/logs/try_news_claims/{reading}.log",
    benchmark:
        "results/benchmarks/try_news_claims/{reading}.tsv"
    localrule: True
    params:
        code=code_of("audit/try_news_claims"),
        raw=content_of(*PUBLISHED["nicol2014"].values()),
        words=lambda w: news_set_up(NEWS_READINGS[w.reading]).reading(),
        reading=lambda w: vars(NEWS_READINGS[w.reading]),
        rules=AUDIT["rules"],
    script:
        "../scripts/audit/try_news_claims.py"


rule tabulate_controls:
    input:
        tried("controls"),
    output:
        table_files("controls"),
    log:
        "results/logs/tabulate_controls/job.log",
    benchmark:
        "results/benchmarks/tabulate_controls/job.tsv"
    localrule: True
    params:
        code=code_of("audit/tabulate_controls"),
        caption=captions.CONTROLS,
    script:
        "../scripts/audit/tabulate_controls.py"


rule audit_claims:
    input:
        after_long_runs,
        **AUDIT_INPUTS,
    output:
        final("claims", "csv", "md"),
    log:
        "results/logs/audit_claims/job.log",
    benchmark:
        "results/benchmarks/audit_claims/job.tsv"
    localrule: True
    params:
        code=code_of("audit/audit_claims"),
        raw=content_of(*AUDIT_PUBLISHED.values()),
        rules=AUDIT["rules"],
        long_tables=as_they_stand(*AUDITED_LONG_TABLES),
        notices=audit_notices,
        caption=captions.claims_caption(AUDIT["rules"]["tolerance"]),
    script:
        "../scripts/audit/audit_claims.py"


TARGETS |= {
    "controls": [*rules.tabulate_controls.output, *tried("controls")],
    "claims": [
        *rules.audit_claims.output,
        *(path for paths in AUDIT_INPUTS.values() for path in paths),
    ],
}
