# Chou et al.'s simulations: Figures 1 to 3 and Table 3, as stated and under other readings.


include: "../plans/chou2014.smk"


wildcard_constraints:
    n_features=r"\d+",
    n_arms=r"\d+",
    reading=r"[a-z]+",


rule generate_chou_data:
    input:
        FIRST_RUN,
    output:
        "results/chou2014/{reading}/d{n_features}_K{n_arms}/data.npz",
    log:
        "results/logs/generate_chou_data/{reading}-{n_features}-{n_arms}.log",
    benchmark:
        "results/benchmarks/generate_chou_data/{reading}-{n_features}-{n_arms}.tsv"
    priority: 15
    localrule: True
    params:
        code=code_of("chou2014/generate_chou_data"),
        law=lambda w: chou_reading(w).law,
        steps=lambda w: chou_reading(w).steps,
        noise=lambda w: chou_reading(w).noise,
        shape=chou_shape,
        runs=CHOU["runs"],
        seed=SEED,
    script:
        "../scripts/chou2014/generate_chou_data.py"


rule tune_chou_policies:
    input:
        data=rules.generate_chou_data.output[0],
    output:
        "results/chou2014/{reading}/d{n_features}_K{n_arms}/tuning.csv",
    log:
        "results/logs/tune_chou_policies/{reading}-{n_features}-{n_arms}.log",
    benchmark:
        "results/benchmarks/tune_chou_policies/{reading}-{n_features}-{n_arms}.tsv"
    priority: 10
    params:
        code=code_of("chou2014/tune_chou_policies"),
        reading=lambda w: vars(chou_reading(w)),
        shape=chou_shape,
        series=chou_series,
        grid=CHOU_GRID,
        loudness=chou_loudness,
    script:
        "../scripts/chou2014/tune_chou_policies.py"


rule run_chou_policies:
    input:
        data=rules.generate_chou_data.output[0],
        tuning=rules.tune_chou_policies.output[0],
    output:
        "results/chou2014/{reading}/d{n_features}_K{n_arms}/curves.csv",
    log:
        "results/logs/run_chou_policies/{reading}-{n_features}-{n_arms}.log",
    benchmark:
        "results/benchmarks/run_chou_policies/{reading}-{n_features}-{n_arms}.tsv"
    priority: 10
    params:
        code=code_of("chou2014/run_chou_policies"),
        reading=lambda w: vars(chou_reading(w)),
        shape=chou_shape,
        fresh_runs=CHOU["fresh_runs"],
        loudness=chou_loudness,
        seed=SEED,
    script:
        "../scripts/chou2014/run_chou_policies.py"


rule run_chou_extra:
    input:
        data=rules.generate_chou_data.output[0],
    output:
        tuning="results/chou2014/{reading}/d{n_features}_K{n_arms}/extra/{extra}/tuning.csv",
        curves="results/chou2014/{reading}/d{n_features}_K{n_arms}/extra/{extra}/curves.csv",
    log:
        "results/logs/run_chou_extra/{reading}-{n_features}-{n_arms}-{extra}.log",
    benchmark:
        "results/benchmarks/run_chou_extra/{reading}-{n_features}-{n_arms}-{extra}.tsv"
    resources:
        runtime=60,
    params:
        code=code_of("chou2014/run_chou_extra"),
        user_code=lambda w: user_code(CHOU["extra_policies"][w.extra]["policy"]),
        entry=lambda w: CHOU["extra_policies"][w.extra],
        reading=lambda w: vars(chou_reading(w)),
        shape=chou_shape,
        fresh_runs=CHOU["fresh_runs"],
        seed=SEED,
    script:
        "../scripts/chou2014/run_chou_extra.py"


rule trace_chou_uncertainty:
    input:
        tuning=rules.tune_chou_policies.output[0],
    output:
        terms="results/chou2014/{reading}/d{n_features}_K{n_arms}/uncertainty.csv",
        moved="results/chou2014/{reading}/d{n_features}_K{n_arms}/moved.csv",
    log:
        "results/logs/trace_chou_uncertainty/{reading}-{n_features}-{n_arms}.log",
    benchmark:
        "results/benchmarks/trace_chou_uncertainty/{reading}-{n_features}-{n_arms}.tsv"
    params:
        code=code_of("chou2014/trace_chou_uncertainty"),
        reading=lambda w: vars(chou_reading(w)),
        shape=chou_shape,
        fresh_runs=CHOU["fresh_runs"],
        steps=CHOU["fig2_steps"],
        seed=SEED,
    script:
        "../scripts/chou2014/trace_chou_uncertainty.py"


rule run_chou_sensitivity:
    input:
        tuning=chou_files("tuning.csv", "stated", CHOU["panels"]),
    output:
        "results/chou2014/sensitivity.csv",
    log:
        "results/logs/run_chou_sensitivity/job.log",
    benchmark:
        "results/benchmarks/run_chou_sensitivity/job.tsv"
    priority: 10
    params:
        code=code_of("chou2014/run_chou_sensitivity"),
        stated=vars(CHOU_STATED),
        readings=CHOU_CHANGES,
        runs=CHOU_SENSITIVITY["runs"],
        seed=SEED,
    script:
        "../scripts/chou2014/run_chou_sensitivity.py"


rule run_chou_starts:
    input:
        tuning=chou_files("tuning.csv", "{reading}", CHOU["panels"]),
    output:
        "results/chou2014/{reading}/leads.csv",
    log:
        "results/logs/run_chou_starts/{reading}.log",
    benchmark:
        "results/benchmarks/run_chou_starts/{reading}.tsv"
    params:
        code=code_of("chou2014/run_chou_starts"),
        reading=lambda w: vars(chou_reading(w)),
        runs=CHOU["fresh_runs"],
        seed=SEED,
    script:
        "../scripts/chou2014/run_chou_starts.py"


rule plot_early_lead:
    input:
        leads=expand(rules.run_chou_starts.output, reading=LEAD_READINGS),
        published=published("chou2014_fig3"),
    output:
        figure_files("chou2014/early_lead"),
    log:
        "results/logs/plot_early_lead/job.log",
    benchmark:
        "results/benchmarks/plot_early_lead/job.tsv"
    localrule: True
    params:
        code=code_of("chou2014/plot_early_lead"),
        raw=content_of(published("chou2014_fig3")),
        words={
            f"{name} {start}": chou_words(CHOU_READINGS[name].changed({"start": start}))
            for name in LEAD_READINGS
            for start in STARTS
        },
        caption=captions.early_lead_caption(
            *(
                stated.chou_set_up(CHOU_READINGS[name], CHOU).changed(start="none")
                for name in LEAD_READINGS
            ),
            CHOU["fresh_runs"],
        ),
    script:
        "../scripts/chou2014/plot_early_lead.py"


rule plot_chou_figure:
    input:
        runs=lambda w: files_behind(w.chou_output),
        tuning=lambda w: files_behind(w.chou_output, "tuning.csv"),
        published=chou_published,
    output:
        figure_files("chou2014/{chou_output}"),
    log:
        "results/logs/plot_chou_figure/{chou_output}.log",
    benchmark:
        "results/benchmarks/plot_chou_figure/{chou_output}.tsv"
    wildcard_constraints:
        chou_output="|".join(CHOU_FIGURES),
    localrule: True
    params:
        code=code_of("chou2014/plot_chou_figure"),
        raw=content_of(chou_published),
        subject=chou_subject,
        reading=lambda w: vars(chou_reading(w)),
        words=lambda w: chou_set_up(w).reading(),
        extras=list(CHOU["extra_policies"]),
        caption=chou_caption,
    script:
        "../scripts/chou2014/plot_chou_figure.py"


rule tabulate_chou_table3:
    input:
        runs=lambda w: files_behind(w.chou_output),
        tuning=lambda w: files_behind(w.chou_output, "tuning.csv"),
        published=chou_published,
    output:
        table_files("chou2014/{chou_output}"),
    log:
        "results/logs/tabulate_chou_table3/{chou_output}.log",
    benchmark:
        "results/benchmarks/tabulate_chou_table3/{chou_output}.tsv"
    wildcard_constraints:
        chou_output="|".join(CHOU_TABLES),
    localrule: True
    params:
        code=code_of("chou2014/tabulate_chou_table3"),
        raw=content_of(chou_published),
        words=lambda w: chou_set_up(w).reading(),
        extras=list(CHOU["extra_policies"]),
        caption=chou_caption,
    script:
        "../scripts/chou2014/tabulate_chou_table3.py"


rule list_chou_parameters:
    input:
        **{
            name: chou_files("tuning.csv", name, CHOU["panels"], CHOU["extra_policies"])
            for name in CHOU_READINGS
        },
    output:
        final("chou2014/parameters", "csv"),
    log:
        "results/logs/list_chou_parameters/job.log",
    benchmark:
        "results/benchmarks/list_chou_parameters/job.tsv"
    localrule: True
    params:
        code=code_of("chou2014/list_chou_parameters"),
        words={name: chou_words(reading) for name, reading in CHOU_READINGS.items()},
        caption=captions.PARAMETERS,
    script:
        "../scripts/chou2014/list_chou_parameters.py"


rule tabulate_chou_sensitivity:
    input:
        runs=rules.run_chou_sensitivity.output[0],
        table3=published("chou2014_table3"),
        fig3=published("chou2014_fig3"),
    output:
        table_files("chou2014/sensitivity"),
    log:
        "results/logs/tabulate_chou_sensitivity/job.log",
    benchmark:
        "results/benchmarks/tabulate_chou_sensitivity/job.tsv"
    localrule: True
    params:
        code=code_of("chou2014/tabulate_chou_sensitivity"),
        raw=content_of(published("chou2014_table3"), published("chou2014_fig3")),
        early=config["audit"]["early"],
        words={each["setting"]: chou_words(CHOU_STATED.changed(each)) for each in CHOU_CHANGES},
        caption=captions.chou_sensitivity_caption(
            stated.chou_set_up(CHOU_STATED, CHOU), config["audit"]
        ),
    script:
        "../scripts/chou2014/tabulate_chou_sensitivity.py"


TARGETS |= {
    **{
        f"chou2014_{name}": [*figure_files(f"chou2014/{name}"), *files_behind(name)]
        for name in CHOU_FIGURES
    },
    **{
        f"chou2014_{name}": [*table_files(f"chou2014/{name}"), *files_behind(name)]
        for name in CHOU_TABLES
    },
    "chou2014_early_lead": [*rules.plot_early_lead.output, *rules.plot_early_lead.input.leads],
    "chou2014_parameters": [*rules.list_chou_parameters.output, *rules.list_chou_parameters.input],
    "chou2014_sensitivity": [
        *rules.tabulate_chou_sensitivity.output,
        *rules.run_chou_sensitivity.output,
    ],
}
