# Runs on real data other than Yahoo's: replay and IPS on the Open Bandit click logs, and replay and
# both papers' protocols on data whose truth is known. Not in the default run, which reads the tables.


include: "../plans/real_data.smk"


wildcard_constraints:
    campaign="|".join(CAMPAIGNS),
    labelled="letter|satimage",
    learner="linucb|ucb",
    real_set="|".join(REAL_SETS),
    tested_table="|".join(TESTED_TABLES),


rule retrieve_open_bandit:
    input:
        FIRST_RUN,
    output:
        expand(
            "results/open_bandit/{logger}/{campaign}/{campaign}.csv",
            logger=["random", "bts"],
            campaign=CAMPAIGNS,
        ),
    log:
        "results/logs/retrieve_open_bandit/job.log",
    benchmark:
        "results/benchmarks/retrieve_open_bandit/job.tsv"
    localrule: True
    params:
        code=code_of("real_data/retrieve_open_bandit"),
        requirement=OPEN_BANDIT["requirement"],
        sha256=OPEN_BANDIT["sha256"],
    script:
        "../scripts/real_data/retrieve_open_bandit.py"


rule replay_open_bandit:
    input:
        FIRST_RUN,
        random=open_bandit_logs("random", campaigns=["{campaign}"])[0],
    output:
        "results/real_data/clicks/{campaign}.csv",
    log:
        "results/logs/replay_open_bandit/{campaign}.log",
    benchmark:
        "results/benchmarks/replay_open_bandit/{campaign}.tsv"
    params:
        code=code_of("real_data/replay_open_bandit"),
        policies_code=real_policies_code,
        raw=content_of(raw_open_bandit_logs("random")),
        policies=REAL_POLICIES,
        seed=SEED,
    script:
        "../scripts/real_data/replay_open_bandit.py"


rule tabulate_open_bandit:
    input:
        runs=expand(rules.replay_open_bandit.output, campaign=CAMPAIGNS),
        logs=open_bandit_logs("random"),
    output:
        table=table_files("real_data/open_bandit"),
        record=final("real_data/open_bandit", "config.json"),
    log:
        "results/logs/tabulate_open_bandit/job.log",
    benchmark:
        "results/benchmarks/tabulate_open_bandit/job.tsv"
    localrule: True
    params:
        code=code_of("real_data/tabulate_open_bandit"),
        data=captions.open_bandit_name(config),
        record=config_behind("real_data/open_bandit", config),
        caption=captions.open_bandit_caption(config),
    script:
        "../scripts/real_data/tabulate_open_bandit.py"


rule weigh_open_bandit:
    input:
        FIRST_RUN,
        logs=open_bandit_logs("random", "bts", campaigns=["{campaign}"]),
    output:
        "results/real_data/ips/{campaign}.csv",
    log:
        "results/logs/weigh_open_bandit/{campaign}.log",
    benchmark:
        "results/benchmarks/weigh_open_bandit/{campaign}.tsv"
    resources:
        # The full set's bts logs are far longer than its random ones.
        mem_mb=8000 if OPEN_BANDIT["folder"] else 1000,
    params:
        code=code_of("real_data/weigh_open_bandit"),
        raw=content_of(raw_open_bandit_logs("random", "bts")),
        level=config["propensities"]["level"],
        floor=config["propensities"]["floor"],
    script:
        "../scripts/real_data/weigh_open_bandit.py"


rule tabulate_open_bandit_ips:
    input:
        runs=expand(rules.weigh_open_bandit.output, campaign=CAMPAIGNS),
        logs=open_bandit_logs("random", "bts"),
    output:
        table=table_files("real_data/open_bandit_ips"),
        record=final("real_data/open_bandit_ips", "config.json"),
    log:
        "results/logs/tabulate_open_bandit_ips/job.log",
    benchmark:
        "results/benchmarks/tabulate_open_bandit_ips/job.tsv"
    localrule: True
    params:
        code=code_of("real_data/tabulate_open_bandit_ips"),
        data=captions.open_bandit_name(config),
        level=config["propensities"]["level"],
        record=config_behind("real_data/open_bandit_ips", config),
        caption=captions.ips_caption(config),
    script:
        "../scripts/real_data/tabulate_open_bandit_ips.py"


rule replay_labelled:
    input:
        FIRST_RUN,
        data=labelled_file,
    output:
        "results/real_data/labelled/{labelled}.csv",
    log:
        "results/logs/replay_labelled/{labelled}.log",
    benchmark:
        "results/benchmarks/replay_labelled/{labelled}.tsv"
    params:
        code=code_of("real_data/replay_labelled"),
        policies_code=real_policies_code,
        raw=content_of(labelled_file),
        policies=REAL_POLICIES,
        sizes=REAL["labelled"]["sizes"],
        runs=REAL["labelled"]["runs"],
        seed=SEED,
    script:
        "../scripts/real_data/replay_labelled.py"


rule plot_labelled:
    input:
        expand(rules.replay_labelled.output, labelled=["letter", "satimage"]),
    output:
        figure=figure_files("real_data/labelled"),
        record=final("real_data/labelled", "config.json"),
    log:
        "results/logs/plot_labelled/job.log",
    benchmark:
        "results/benchmarks/plot_labelled/job.tsv"
    localrule: True
    params:
        code=code_of("real_data/plot_labelled"),
        record=config_behind("real_data/labelled", config),
        caption=captions.labelled_caption(config),
    script:
        "../scripts/real_data/plot_labelled.py"


rule tune_and_test_policies:
    input:
        FIRST_RUN,
        data=real_set_file,
    output:
        "results/real_data/{real_set}/tested_{part}.csv",
    log:
        "results/logs/tune_and_test_policies/{real_set}-{part}.log",
    benchmark:
        "results/benchmarks/tune_and_test_policies/{real_set}-{part}.tsv"
    resources:
        mem_mb=2000,
    params:
        code=code_of("real_data/tune_and_test_policies"),
        raw=content_of(real_set_file),
        plan=lambda w: REAL["tune_and_test"][w.real_set],
        seed=SEED,
    script:
        "../scripts/real_data/tune_and_test_policies.py"


rule tabulate_tested_policies:
    input:
        lambda w: tested_runs(TESTED_TABLES[w.tested_table]),
    output:
        table=table_files("real_data/{tested_table}"),
        record=final("real_data/{tested_table}", "config.json"),
    log:
        "results/logs/tabulate_tested_policies/{tested_table}.log",
    benchmark:
        "results/benchmarks/tabulate_tested_policies/{tested_table}.tsv"
    localrule: True
    params:
        code=code_of("real_data/tabulate_tested_policies"),
        level=REAL_LEVEL,
        record=lambda w: config_behind(f"real_data/{w.tested_table}", config),
        caption=lambda w: captions.tested_caption(w.tested_table, config),
    script:
        "../scripts/real_data/tabulate_tested_policies.py"


rule compare_replay_and_bred:
    input:
        FIRST_RUN,
        data=real_set_file,
    output:
        "results/real_data/{real_set}/estimates_{learner}.csv",
    log:
        "results/logs/compare_replay_and_bred/{real_set}-{learner}.log",
    benchmark:
        "results/benchmarks/compare_replay_and_bred/{real_set}-{learner}.tsv"
    params:
        code=code_of("real_data/compare_replay_and_bred"),
        raw=content_of(real_set_file),
        plan=estimating_plan,
        ucb=config["yahoo"]["fig3"]["ucb"],
        seed=SEED,
    script:
        "../scripts/real_data/compare_replay_and_bred.py"


rule tabulate_replay_and_bred:
    input:
        expand(rules.compare_replay_and_bred.output, real_set=REAL_SETS, learner=["linucb", "ucb"]),
    output:
        table=table_files("real_data/replay_and_bred"),
        pictures=final("real_data/replay_and_bred", "pdf", "png"),
        record=final("real_data/replay_and_bred", "config.json"),
    log:
        "results/logs/tabulate_replay_and_bred/job.log",
    benchmark:
        "results/benchmarks/tabulate_replay_and_bred/job.tsv"
    localrule: True
    params:
        code=code_of("real_data/tabulate_replay_and_bred"),
        level=REAL_LEVEL,
        record=config_behind("real_data/replay_and_bred", config),
        caption=captions.estimates_caption(config),
        figure_caption=captions.estimates_figure_caption(config),
    script:
        "../scripts/real_data/tabulate_replay_and_bred.py"


rule tabulate_differences:
    input:
        tested=tested_runs(REAL_SETS),
        estimated=expand(rules.compare_replay_and_bred.output, real_set=REAL_SETS, learner="ucb"),
    output:
        table=final("real_data/differences", "csv"),
        record=final("real_data/differences", "config.json"),
    log:
        "results/logs/tabulate_differences/job.log",
    benchmark:
        "results/benchmarks/tabulate_differences/job.tsv"
    localrule: True
    params:
        code=code_of("real_data/tabulate_differences"),
        record=config_behind("real_data/differences", config),
        caption=captions.DIFFERENCES,
    script:
        "../scripts/real_data/tabulate_differences.py"


REAL_TARGETS = {
    **{
        f"real_data_{name}": [*maker.output, *maker.input]
        for name, maker in (
            ("open_bandit", rules.tabulate_open_bandit),
            ("open_bandit_ips", rules.tabulate_open_bandit_ips),
            ("labelled", rules.plot_labelled),
            ("differences", rules.tabulate_differences),
            ("replay_and_bred", rules.tabulate_replay_and_bred),
        )
    },
    **{
        f"real_data_{name}": [
            *expand(rules.tabulate_tested_policies.output, tested_table=name),
            *tested_runs(datasets),
        ]
        for name, datasets in TESTED_TABLES.items()
    },
}
LONG_TARGETS |= {
    **REAL_TARGETS,
    "real_data": [path for files in REAL_TARGETS.values() for path in files],
}
