# Nicol et al.'s experiments on the news model: Figures 1 and 2, and the supplement's figure.


include: "../plans/nicol2014.smk"


wildcard_constraints:
    news_figure="|".join(NEWS_FIGURES),
    first_log=r"\d+",


rule run_news_singles:
    input:
        FIRST_RUN,
    output:
        "results/nicol2014/{reading}/singles.csv",
    log:
        "results/logs/run_news_singles/{reading}.log",
    benchmark:
        "results/benchmarks/run_news_singles/{reading}.tsv"
    priority: 25
    params:
        code=code_of("nicol2014/run_news_singles"),
        study=lambda w: news_study(w.reading),
        models=NICOL["singles"]["models"],
        runs=NICOL["singles"]["runs"],
        steps=NEWS_STEPS,
    script:
        "../scripts/nicol2014/run_news_singles.py"


rule pick_news_models:
    input:
        singles=news_singles,
        published=NEWS_PUBLISHED["fig1"],
    output:
        "results/nicol2014/{reading}/pool.csv",
    log:
        "results/logs/pick_news_models/{reading}.log",
    benchmark:
        "results/benchmarks/pick_news_models/{reading}.tsv"
    priority: 25
    localrule: True
    params:
        code=code_of("nicol2014/pick_news_models"),
        raw=content_of(NEWS_PUBLISHED["fig1"]),
        bonus=lambda w: news_reading(w).bonus,
        nearest=NICOL["singles"]["nearest"],
    script:
        "../scripts/nicol2014/pick_news_models.py"


rule run_news_policies:
    input:
        FIRST_RUN,
        pool=news_pool,
    output:
        "results/nicol2014/{reading}/runs.csv",
    log:
        "results/logs/run_news_policies/{reading}.log",
    benchmark:
        "results/benchmarks/run_news_policies/{reading}.tsv"
    priority: 5
    params:
        code=code_of("nicol2014/run_news_policies"),
        study=lambda w: news_study(w.reading),
        runs=NICOL["curves"]["models"],
        steps=NEWS_STEPS,
    script:
        "../scripts/nicol2014/run_news_policies.py"


rule find_news_truths:
    input:
        FIRST_RUN,
        pool=news_pool,
    output:
        "results/nicol2014/{reading}/truths.csv",
    log:
        "results/logs/find_news_truths/{reading}.log",
    benchmark:
        "results/benchmarks/find_news_truths/{reading}.tsv"
    priority: 10
    params:
        code=code_of("nicol2014/find_news_truths"),
        study=lambda w: news_study(w.reading),
        logs=NICOL["logs"],
        sizes=NEWS_SIZES,
        runs=NICOL["truth_runs"],
    script:
        "../scripts/nicol2014/find_news_truths.py"


rule estimate_news_ctr:
    input:
        FIRST_RUN,
        pool=news_pool,
    output:
        "results/nicol2014/{reading}/estimates/from_{first_log}.csv",
    log:
        "results/logs/estimate_news_ctr/{reading}-{first_log}.log",
    benchmark:
        "results/benchmarks/estimate_news_ctr/{reading}-{first_log}.tsv"
    priority: 5
    params:
        code=code_of("nicol2014/estimate_news_ctr"),
        study=lambda w: news_study(w.reading),
        logs=news_batch,
        sizes=NEWS_SIZES,
        jitter=NICOL["jitter"],
        replicates=NICOL["replicates"],
    script:
        "../scripts/nicol2014/estimate_news_ctr.py"


rule estimate_news_extra:
    input:
        "results/nicol2014/stated/truths.csv",
    output:
        "results/nicol2014/stated/extra/{extra}/from_{first_log}.csv",
    log:
        "results/logs/estimate_news_extra/{extra}-{first_log}.log",
    benchmark:
        "results/benchmarks/estimate_news_extra/{extra}-{first_log}.tsv"
    resources:
        runtime=60,
    params:
        code=code_of("nicol2014/estimate_news_extra"),
        user_code=lambda w: user_code(NICOL["extra_estimators"][w.extra]),
        reference=lambda w: NICOL["extra_estimators"][w.extra],
        study=news_study("stated"),
        logs=news_batch,
        sizes=NEWS_SIZES,
    script:
        "../scripts/nicol2014/estimate_news_extra.py"


rule score_news_estimates:
    input:
        truths=rules.find_news_truths.output[0],
        estimates=expand(
            rules.estimate_news_ctr.output[0], first_log=NEWS_BATCHES, allow_missing=True
        ),
    output:
        "results/nicol2014/{reading}/errors.csv",
    log:
        "results/logs/score_news_estimates/{reading}.log",
    benchmark:
        "results/benchmarks/score_news_estimates/{reading}.tsv"
    priority: 5
    localrule: True
    params:
        code=code_of("nicol2014/score_news_estimates"),
    script:
        "../scripts/nicol2014/score_news_estimates.py"


rule sweep_news_bandwidths:
    input:
        pool=news_pool,
        truths=rules.find_news_truths.output[0],
    output:
        "results/nicol2014/{reading}/sweep.csv",
    log:
        "results/logs/sweep_news_bandwidths/{reading}.log",
    benchmark:
        "results/benchmarks/sweep_news_bandwidths/{reading}.tsv"
    priority: 5
    params:
        code=code_of("nicol2014/sweep_news_bandwidths"),
        study=lambda w: news_study(w.reading),
        logs=NICOL["logs"],
        sweep=NICOL["sweep"],
    script:
        "../scripts/nicol2014/sweep_news_bandwidths.py"


rule estimate_news_twice:
    input:
        FIRST_RUN,
        pool=news_pool,
    output:
        "results/nicol2014/{reading}/twice.csv",
    log:
        "results/logs/estimate_news_twice/{reading}.log",
    benchmark:
        "results/benchmarks/estimate_news_twice/{reading}.tsv"
    priority: 5
    params:
        code=code_of("nicol2014/estimate_news_twice"),
        study=lambda w: news_study(w.reading),
        twice=NICOL["twice"],
        jitter=NICOL["jitter"],
    script:
        "../scripts/nicol2014/estimate_news_twice.py"


rule run_nicol_sensitivity:
    input:
        FIRST_RUN,
    output:
        "results/nicol2014/sensitivity.csv",
    log:
        "results/logs/run_nicol_sensitivity/job.log",
    benchmark:
        "results/benchmarks/run_nicol_sensitivity/job.tsv"
    priority: 10
    params:
        code=code_of("nicol2014/run_nicol_sensitivity"),
        study=news_study("stated"),
        plan={
            **NICOL_SENSITIVITY,
            **{key: NICOL[key] for key in ("jitter", "replicates", "truth_runs")},
            "bonus": NICOL["bonus"]["fig1"],
            "steps": sorted({*NEWS_STEPS, NICOL_SENSITIVITY["size"]}),
        },
    script:
        "../scripts/nicol2014/run_nicol_sensitivity.py"


rule plot_news_figure:
    input:
        runs=lambda w: news_figure_runs(w.news_figure),
        published=news_published,
    output:
        figure_files("nicol2014/{news_figure}"),
    log:
        "results/logs/plot_news_figure/{news_figure}.log",
    benchmark:
        "results/benchmarks/plot_news_figure/{news_figure}.tsv"
    localrule: True
    params:
        code=code_of("nicol2014/plot_news_figure"),
        raw=content_of(news_published),
        subject=news_subject,
        bonus=news_bonus,
        words=lambda w: news_set_up(news_reading(w)).reading(),
        jitter=stated.stated_value("nicol2014", "jitter"),
        caption=lambda w: captions.news_caption(
            news_subject(w), news_set_up(news_reading(w)), NICOL
        ),
    script:
        "../scripts/nicol2014/plot_news_figure.py"


rule tabulate_nicol_sensitivity:
    input:
        **NEWS_PUBLISHED,
        runs=rules.run_nicol_sensitivity.output[0],
    output:
        table_files("nicol2014/sensitivity"),
    log:
        "results/logs/tabulate_nicol_sensitivity/job.log",
    benchmark:
        "results/benchmarks/tabulate_nicol_sensitivity/job.tsv"
    localrule: True
    params:
        code=code_of("nicol2014/tabulate_nicol_sensitivity"),
        raw=content_of(*NEWS_PUBLISHED.values()),
        words={
            change["setting"]: news_set_up(changed_news(change)).reading()
            for change in NICOL_SENSITIVITY["readings"]
        },
        caption=captions.news_sensitivity_caption(news_set_up(NEWS_STATED), NICOL_SENSITIVITY),
    script:
        "../scripts/nicol2014/tabulate_nicol_sensitivity.py"


TARGETS |= {
    **{
        f"nicol2014_{name}": [*figure_files(f"nicol2014/{name}"), *news_figure_runs(name)]
        for name in NEWS_FIGURES
    },
    "nicol2014_sensitivity": [
        *rules.tabulate_nicol_sensitivity.output,
        *rules.run_nicol_sensitivity.output,
    ],
}
