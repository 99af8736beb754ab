# `rebandit evaluate` and `rebandit train` for each entry of the config's `evaluations`. The outputs
# stay out of paper_outputs/, which is committed, since these logs may be private.


include: "../plans/own_logs.smk"


rule evaluate_own_log:
    input:
        FIRST_RUN,
        log=own_log_files,
    output:
        report="results/evaluations/{evaluation}/report.json",
        curves="results/evaluations/{evaluation}/curves.json",
    log:
        "results/logs/evaluate_own_log/{evaluation}.log",
    benchmark:
        "results/benchmarks/evaluate_own_log/{evaluation}.tsv"
    threads: 8
    resources:
        mem_mb=own_log_memory,
        runtime=60,
    params:
        code=code_of("own_logs/evaluate_own_log"),
        user_code=own_log_code,
        raw=content_of(own_log_files),
        entry=lambda w: own_entry(w, "train"),
    script:
        "../scripts/own_logs/evaluate_own_log.py"


rule train_own_agent:
    input:
        FIRST_RUN,
        log=own_log_files,
    output:
        agent="results/evaluations/{evaluation}/agent.npz",
    log:
        "results/logs/train_own_agent/{evaluation}.log",
    benchmark:
        "results/benchmarks/train_own_agent/{evaluation}.tsv"
    resources:
        mem_mb=own_log_memory,
        runtime=60,
    params:
        code=code_of("own_logs/train_own_agent"),
        user_code=own_log_code,
        raw=content_of(own_log_files),
        entry=lambda w: own_entry(w, *EVALUATION_OPTIONS),
    script:
        "../scripts/own_logs/train_own_agent.py"


rule present_own_log:
    input:
        report=rules.evaluate_own_log.output.report,
        curves=rules.evaluate_own_log.output.curves,
    output:
        text="results/evaluations/{evaluation}/report.txt",
        page="results/evaluations/{evaluation}/report.html",
        csv="results/evaluations/{evaluation}/table.csv",
        readable=multiext("results/evaluations/{evaluation}/table", ".md", ".tex"),
        plots=multiext("results/evaluations/{evaluation}/plot", ".pdf", ".png"),
    log:
        "results/logs/present_own_log/{evaluation}.log",
    benchmark:
        "results/benchmarks/present_own_log/{evaluation}.tsv"
    localrule: True
    params:
        code=code_of("own_logs/present_own_log"),
        template=content_of(str(ROOT / "src/rebandit/reporting/page.html")),
    script:
        "../scripts/own_logs/present_own_log.py"


TARGETS |= {
    "evaluations": [
        *expand(rules.evaluate_own_log.output, evaluation=OWN_LOGS),
        *expand(rules.present_own_log.output, evaluation=OWN_LOGS),
        *expand(
            rules.train_own_agent.output,
            evaluation=[name for name, entry in OWN_LOGS.items() if "train" in entry],
        ),
    ]
}
