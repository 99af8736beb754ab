# The changing world that Nicol et al. argue about and never run.

DRIFT_PARTS = parts(min(2, NICOL["drift"]["logs"]))
# What the cases of a changing news model share.
DRIFT_CASE = {
    "model": NEWS_STATED.model,
    "ucb": {"alpha": NICOL["alpha"], "bonus": NEWS_STATED.bonus},
    "size": NICOL["drift"]["size"],
    "seed": SEED,
}
DYNAMICS_RUNS = {
    "drift": [
        "results/nicol2014/drift.csv",
        *(f"results/nicol2014/drift_evaluated/{part}.csv" for part in DRIFT_PARTS),
    ],
    "windows": ["results/nicol2014/windows.csv"],
    "more_data": ["results/nicol2014/more_data.csv"],
}


rule run_drift:
    input:
        FIRST_RUN,
    output:
        estimates=DYNAMICS_RUNS["drift"][0],
        cases="results/nicol2014/drift_cases.json",
    log:
        "results/logs/run_drift/job.log",
    benchmark:
        "results/benchmarks/run_drift/job.tsv"
    priority: 10
    params:
        code=code_of("dynamics/run_drift"),
        drift=NICOL["drift"],
        case=DRIFT_CASE,
    script:
        "../scripts/dynamics/run_drift.py"


# Apart from the paper's estimators, since `evaluate` rests on most of the library.
rule evaluate_drift_logs:
    input:
        cases=rules.run_drift.output.cases,
    output:
        "results/nicol2014/drift_evaluated/{part}.csv",
    log:
        "results/logs/evaluate_drift_logs/{part}.log",
    benchmark:
        "results/benchmarks/evaluate_drift_logs/{part}.tsv"
    priority: 10
    params:
        code=code_of("dynamics/evaluate_drift_logs"),
    script:
        "../scripts/dynamics/evaluate_drift_logs.py"


rule sweep_windows:
    input:
        FIRST_RUN,
    output:
        DYNAMICS_RUNS["windows"],
    log:
        "results/logs/sweep_windows/job.log",
    benchmark:
        "results/benchmarks/sweep_windows/job.tsv"
    params:
        code=code_of("dynamics/sweep_windows"),
        plan={
            **{key: NICOL["drift"][key] for key in ("logs", "truth_runs", "replicates")},
            **NICOL["windows"],
        },
        case=DRIFT_CASE,
    script:
        "../scripts/dynamics/sweep_windows.py"


rule run_more_data:
    input:
        FIRST_RUN,
    output:
        DYNAMICS_RUNS["more_data"],
    log:
        "results/logs/run_more_data/job.log",
    benchmark:
        "results/benchmarks/run_more_data/job.tsv"
    params:
        code=code_of("dynamics/run_more_data"),
        study=news_study("stated"),
        plan=NICOL["more_data"],
    script:
        "../scripts/dynamics/run_more_data.py"


rule plot_drift:
    input:
        lambda w: DYNAMICS_RUNS[w.dynamics],
    output:
        figure_files("nicol2014/{dynamics}"),
    log:
        "results/logs/plot_drift/{dynamics}.log",
    benchmark:
        "results/benchmarks/plot_drift/{dynamics}.tsv"
    wildcard_constraints:
        dynamics="|".join(DYNAMICS_RUNS),
    localrule: True
    params:
        code=code_of("dynamics/plot_drift"),
        words=news_set_up(NEWS_STATED).reading("unstated: a set-up of our own"),
        caption=lambda w: captions.dynamics_captions(news_set_up(NEWS_STATED), NICOL)[w.dynamics],
    script:
        "../scripts/dynamics/plot_drift.py"


TARGETS |= {
    f"nicol2014_{name}": [*figure_files(f"nicol2014/{name}"), *runs]
    for name, runs in DYNAMICS_RUNS.items()
}
