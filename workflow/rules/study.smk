# The study of `evaluate`, against replay, BRED and the online truth. Not in the default run.


include: "../plans/study.smk"


wildcard_constraints:
    environment="|".join(STUDY["models"]),


rule simulate_study_truths:
    input:
        FIRST_RUN,
        data=study_data,
    output:
        "results/study/{environment}/{study_case}/truths.csv",
    log:
        "results/logs/simulate_study_truths/{environment}-{study_case}.log",
    benchmark:
        "results/benchmarks/simulate_study_truths/{environment}-{study_case}.tsv"
    params:
        code=code_of("study/simulate_study_truths"),
        raw=content_of(study_data),
        model=study_model,
        seed=SEED,
    script:
        "../scripts/study/simulate_study_truths.py"


rule replay_study_logs:
    input:
        data=study_data,
        truths=rules.simulate_study_truths.output[0],
    output:
        "results/study/{environment}/{study_case}/rivals.csv",
    log:
        "results/logs/replay_study_logs/{environment}-{study_case}.log",
    benchmark:
        "results/benchmarks/replay_study_logs/{environment}-{study_case}.tsv"
    params:
        code=code_of("study/replay_study_logs"),
        raw=content_of(study_data),
        model=study_model,
        bred_replicates=STUDY["bred_replicates"],
        seed=SEED,
    script:
        "../scripts/study/replay_study_logs.py"


rule evaluate_study_logs:
    input:
        FIRST_RUN,
        data=study_data,
    output:
        "results/study/{environment}/{study_case}/estimates.csv",
    log:
        "results/logs/evaluate_study_logs/{environment}-{study_case}.log",
    benchmark:
        "results/benchmarks/evaluate_study_logs/{environment}-{study_case}.tsv"
    resources:
        runtime=60,
    params:
        code=code_of("study/evaluate_study_logs"),
        raw=content_of(study_data),
        model=study_model,
        level=STUDY["level"],
        seed=SEED,
    script:
        "../scripts/study/evaluate_study_logs.py"


rule join_study_logs:
    input:
        truths=study_files("truths.csv"),
        rivals=study_files("rivals.csv"),
        estimates=study_files("estimates.csv"),
    output:
        final("evaluation/logs", "csv"),
    log:
        "results/logs/join_study_logs/job.log",
    benchmark:
        "results/benchmarks/join_study_logs/job.tsv"
    localrule: True
    params:
        code=code_of("study/join_study_logs"),
        cases=[
            {"model": case.environment, "logger": case.logger, "pools": case.pools, "T": case.size}
            for case in STUDY_CASES
        ],
        caption=STUDY_CAPTIONS["logs"],
    script:
        "../scripts/study/join_study_logs.py"


rule tabulate_study:
    input:
        rules.join_study_logs.output[0],
    output:
        table=table_files("evaluation/study"),
        pictures=final("evaluation/study", "pdf", "png"),
        trained=final("evaluation/trained", "pdf", "png"),
        record=final("evaluation/study", "config.json"),
    log:
        "results/logs/tabulate_study/job.log",
    benchmark:
        "results/benchmarks/tabulate_study/job.tsv"
    localrule: True
    params:
        code=code_of("study/tabulate_study"),
        level=STUDY["level"],
        record=config_behind("evaluation/study", config),
        caption=STUDY_CAPTIONS["settings"],
        figure_caption=STUDY_CAPTIONS["figure"],
        trained_caption=STUDY_CAPTIONS["trained"],
    script:
        "../scripts/study/tabulate_study.py"


rule tabulate_study_measures:
    input:
        rules.join_study_logs.output[0],
    output:
        table_files("evaluation/targets"),
    log:
        "results/logs/tabulate_study_measures/job.log",
    benchmark:
        "results/benchmarks/tabulate_study_measures/job.tsv"
    localrule: True
    params:
        code=code_of("study/tabulate_study_measures"),
        level=STUDY["level"],
        caption=STUDY_CAPTIONS["measures"],
    script:
        "../scripts/study/tabulate_study_measures.py"


rule evaluate_catalogue_logs:
    input:
        FIRST_RUN,
    output:
        "results/catalogue/{unexplained}/{instance}.csv",
    log:
        "results/logs/evaluate_catalogue_logs/{unexplained}-{instance}.log",
    benchmark:
        "results/benchmarks/evaluate_catalogue_logs/{unexplained}-{instance}.tsv"
    params:
        code=code_of("study/evaluate_catalogue_logs"),
        settings=STUDY["catalogue"],
        level=STUDY["level"],
        seed=SEED,
    script:
        "../scripts/study/evaluate_catalogue_logs.py"


rule tabulate_catalogue:
    input:
        expand(
            rules.evaluate_catalogue_logs.output,
            unexplained=STUDY["catalogue"]["unexplained"],
            instance=range(STUDY["catalogue"]["instances"]),
        ),
    output:
        table=table_files("evaluation/catalogue"),
        record=final("evaluation/catalogue", "config.json"),
    log:
        "results/logs/tabulate_catalogue/job.log",
    benchmark:
        "results/benchmarks/tabulate_catalogue/job.tsv"
    localrule: True
    params:
        code=code_of("study/tabulate_catalogue"),
        record=config_behind("evaluation/catalogue", config),
        caption=STUDY_CAPTIONS["catalogue"],
    script:
        "../scripts/study/tabulate_catalogue.py"


CATALOGUE_FILES = [*rules.tabulate_catalogue.output, *rules.tabulate_catalogue.input]
LONG_TARGETS |= {
    "evaluation_catalogue": CATALOGUE_FILES,
    "evaluation_study": [
        *CATALOGUE_FILES,
        *rules.tabulate_study.output,
        *rules.tabulate_study_measures.output,
        *rules.join_study_logs.output,
        *rules.join_study_logs.input,
    ],
}
