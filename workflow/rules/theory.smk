# The theorems of both papers, measured on simulations of our own.


include: "../plans/theory.smk"


rule trace_theory_regret:
    input:
        FIRST_RUN,
    output:
        runs="results/theory/{setting}/runs.csv",
        partitions="results/theory/{setting}/partitions.csv",
        regret="results/theory/{setting}/regret.csv",
    log:
        "results/logs/trace_theory_regret/{setting}.log",
    benchmark:
        "results/benchmarks/trace_theory_regret/{setting}.tsv"
    priority: 3
    params:
        code=code_of("theory/trace_theory_regret"),
        setting=lambda w: REGRET_SETTINGS[w.setting],
        config={key: value for key, value in REGRET.items() if key != "settings"},
        seed=SEED,
    script:
        "../scripts/theory/trace_theory_regret.py"


rule run_theory_faults:
    input:
        FIRST_RUN,
    output:
        runs="results/theory/fault_runs.csv",
        partitions="results/theory/fault_partitions.csv",
    log:
        "results/logs/run_theory_faults/job.log",
    benchmark:
        "results/benchmarks/run_theory_faults/job.tsv"
    priority: 10
    params:
        code=code_of("theory/run_theory_faults"),
        config=FAULTS,
        delta=REGRET["delta"],
        seed=SEED,
    script:
        "../scripts/theory/run_theory_faults.py"


rule run_theory_fixed:
    input:
        FIRST_RUN,
    output:
        logs=BOOTSTRAP_LOGS[0],
        curves=BOOTSTRAP_CURVES,
        variability="results/theory/fixed_variability.csv",
    log:
        "results/logs/run_theory_fixed/job.log",
    benchmark:
        "results/benchmarks/run_theory_fixed/job.tsv"
    priority: 3
    params:
        code=code_of("theory/run_theory_fixed"),
        config=bootstrap_settings(
            "interval_size", "sizes", "fixed_logs", "limit_sizes", "limit_logs"
        ),
        seed=SEED,
    script:
        "../scripts/theory/run_theory_fixed.py"


rule run_theory_learners:
    input:
        FIRST_RUN,
    output:
        "results/theory/{learners}_logs.csv",
    log:
        "results/logs/run_theory_learners/{learners}.log",
    benchmark:
        "results/benchmarks/run_theory_learners/{learners}.tsv"
    wildcard_constraints:
        learners="|".join(LEARNER_LOGS),
    priority: 10
    params:
        code=code_of("theory/run_theory_learners"),
        config=bootstrap_settings("online_runs", "jitter"),
        logs=lambda w: LEARNER_LOGS[w.learners],
        study=news_study("stated"),
    script:
        "../scripts/theory/run_theory_learners.py"


rule check_theory_regret:
    input:
        **REGRET_FILES,
    output:
        table_files("chou2014/theory_checks"),
    log:
        "results/logs/check_theory_regret/job.log",
    benchmark:
        "results/benchmarks/check_theory_regret/job.tsv"
    localrule: True
    params:
        code=code_of("theory/check_theory_regret"),
        delta=REGRET["delta"],
        caption=THEORY_CAPTIONS["chou2014"]["checks"],
    script:
        "../scripts/theory/check_theory_regret.py"


rule tabulate_theory_faults:
    input:
        runs=rules.run_theory_faults.output.runs,
        partitions=rules.run_theory_faults.output.partitions,
    output:
        table_files("chou2014/theory_faults"),
    log:
        "results/logs/tabulate_theory_faults/job.log",
    benchmark:
        "results/benchmarks/tabulate_theory_faults/job.tsv"
    localrule: True
    params:
        code=code_of("theory/tabulate_theory_faults"),
        delta=REGRET["delta"],
        caption=THEORY_CAPTIONS["chou2014"]["faults"],
    script:
        "../scripts/theory/tabulate_theory_faults.py"


rule tabulate_theory_growth:
    input:
        runs=REGRET_FILES["runs"],
        regret=REGRET_FILES["regret"],
    output:
        table_files("chou2014/theory_growth"),
    log:
        "results/logs/tabulate_theory_growth/job.log",
    benchmark:
        "results/benchmarks/tabulate_theory_growth/job.tsv"
    localrule: True
    params:
        code=code_of("theory/tabulate_theory_growth"),
        caption=THEORY_CAPTIONS["chou2014"]["growth"],
    script:
        "../scripts/theory/tabulate_theory_growth.py"


rule check_theory_bootstrap:
    input:
        logs=BOOTSTRAP_LOGS,
        curves=BOOTSTRAP_CURVES,
    output:
        table_files("nicol2014/theory_checks"),
    log:
        "results/logs/check_theory_bootstrap/job.log",
    benchmark:
        "results/benchmarks/check_theory_bootstrap/job.tsv"
    localrule: True
    params:
        code=code_of("theory/check_theory_bootstrap"),
        level=BOOTSTRAP["level"],
        words=LEARNERS_WORDS,
        caption=THEORY_CAPTIONS["nicol2014"]["checks"],
    script:
        "../scripts/theory/check_theory_bootstrap.py"


rule tabulate_variability:
    input:
        **{name: f"results/nicol2014/{name}/twice.csv" for name in NEWS_READINGS},
        fixed=rules.run_theory_fixed.output.variability,
    output:
        table_files("nicol2014/variability"),
    log:
        "results/logs/tabulate_variability/job.log",
    benchmark:
        "results/benchmarks/tabulate_variability/job.tsv"
    localrule: True
    params:
        code=code_of("theory/tabulate_variability"),
        readings={
            name: (reading.bonus, news_set_up(reading).reading())
            for name, reading in NEWS_READINGS.items()
        },
        caption=captions.variability_caption(
            *map(news_set_up, NEWS_READINGS.values()), NICOL["twice"]["replicates"]
        ),
    script:
        "../scripts/theory/tabulate_variability.py"


rule plot_theory_figure:
    input:
        lambda w: THEORY_FIGURES[w.paper, w.theory_figure],
    output:
        figure_files("{paper}/theory_{theory_figure}"),
    log:
        "results/logs/plot_theory_figure/{paper}-{theory_figure}.log",
    benchmark:
        "results/benchmarks/plot_theory_figure/{paper}-{theory_figure}.tsv"
    wildcard_constraints:
        paper="chou2014|nicol2014",
        theory_figure="|".join(figure for _, figure in THEORY_FIGURES),
    localrule: True
    params:
        code=code_of("theory/plot_theory_figure"),
        level=BOOTSTRAP["level"],
        words=lambda w: LEARNERS_WORDS if w.theory_figure == "coverage" else stated.UNSTATED,
        caption=lambda w: THEORY_CAPTIONS[w.paper][w.theory_figure],
    script:
        "../scripts/theory/plot_theory_figure.py"


TARGETS |= {
    **{
        f"{paper}_theory_{figure}": [*figure_files(f"{paper}/theory_{figure}"), *runs]
        for (paper, figure), runs in THEORY_FIGURES.items()
    },
    **{
        name: [*each.output, *each.input]
        for name, each in {
            "chou2014_theory_checks": rules.check_theory_regret,
            "chou2014_theory_faults": rules.tabulate_theory_faults,
            "chou2014_theory_growth": rules.tabulate_theory_growth,
            "nicol2014_theory_checks": rules.check_theory_bootstrap,
            "nicol2014_variability": rules.tabulate_variability,
        }.items()
    },
}
