# The config's `experiments`: a job for each environment and policy, and one more for each estimator.


include: "../plans/experiments.smk"


rule run_experiment:
    output:
        "results/experiments/{experiment}/runs/{environment_id}/{policy_id}.npz",
    log:
        "results/logs/run_experiment/{experiment}/{environment_id}-{policy_id}.log",
    benchmark:
        "results/benchmarks/run_experiment/{experiment}/{environment_id}-{policy_id}.tsv"
    resources:
        mem_mb=2000,
        runtime=240,
    params:
        code=code_of("experiments/run_experiment"),
        user_code=experiment_code,
        raw=content_of(experiment_data),
        trial=trial_run,
        job=experiment_values("steps", "seed", "tuning_runs", "runs"),
    script:
        "../scripts/experiments/run_experiment.py"


rule estimate_experiment:
    input:
        rules.run_experiment.output[0],
    output:
        "results/experiments/{experiment}/estimates/{environment_id}/{policy_id}/{estimator_id}.csv",
    log:
        "results/logs/estimate_experiment/{experiment}/{environment_id}-{policy_id}-{estimator_id}.log",
    benchmark:
        "results/benchmarks/estimate_experiment/{experiment}/{environment_id}-{policy_id}-{estimator_id}.tsv"
    resources:
        mem_mb=2000,
        runtime=240,
    params:
        code=code_of("experiments/estimate_experiment"),
        user_code=experiment_code,
        raw=content_of(experiment_data),
        job=experiment_values("steps", "seed", "logs", "level"),
    script:
        "../scripts/experiments/estimate_experiment.py"


rule present_experiment:
    input:
        runs=experiment_files(rules.run_experiment.output[0], "environment", "policy"),
        estimates=experiment_files(rules.estimate_experiment.output[0], *EXPERIMENT_KINDS),
    output:
        multiext("results/experiments/{experiment}/summary", ".csv", ".md", ".tex"),
        multiext("results/experiments/{experiment}/settings", ".csv", ".md", ".tex"),
        multiext("results/experiments/{experiment}/estimators", ".csv", ".md", ".tex"),
        multiext("results/experiments/{experiment}/reward", ".csv", ".pdf", ".png"),
        multiext("results/experiments/{experiment}/regret", ".csv", ".pdf", ".png"),
        multiext("results/experiments/{experiment}/experiment", ".html", ".ipynb"),
    log:
        "results/logs/present_experiment/{experiment}.log",
    benchmark:
        "results/benchmarks/present_experiment/{experiment}.tsv"
    localrule: True
    params:
        code=code_of("experiments/present_experiment"),
        # Snakemake takes a dict in another order for the same one.
        order=lambda w: list(EXPERIMENTS[w.experiment]["policies"]),
        entry=lambda w: EXPERIMENTS[w.experiment],
    script:
        "../scripts/experiments/present_experiment.py"


TARGETS["experiments"] = expand(rules.present_experiment.output, experiment=EXPERIMENTS)
