# `rebandit evaluate` for each entry of the config's `evaluations`.

OWN_LOGS = config["evaluations"]
# Not paper_outputs/, which is committed: these logs may be private.
OWN_RESULTS = "results/evaluations/{evaluation}/"


def own_log_files(wildcards):
    path = Path(OWN_LOGS[wildcards.evaluation]["log"]).expanduser()
    return [str(file) for file in (sorted(path.iterdir()) if path.is_dir() else [path])]


def own_policy_files(wildcards):
    """The files of the user's policies, so that an edit to one evaluates it again."""
    modules = [spec.partition(":")[0] for spec in OWN_LOGS[wildcards.evaluation]["policies"]]
    stems = [name[:-3] if name.endswith(".py") else name.replace(".", "/") for name in modules]
    paths = [Path(stem + end).expanduser() for stem in stems for end in (".py", "/__init__.py")]
    return sorted({str(path) for path in paths if path.is_file()})


rule evaluate_own_log:
    input:
        log=own_log_files,
        policies=own_policy_files,
    output:
        report=OWN_RESULTS + "report.json",
        curves=OWN_RESULTS + "curves.json",
    benchmark:
        benchmark_file("evaluate_own_log", "evaluation")
    threads: 8
    resources:
        mem_mb=lambda wildcards, input: 1000 + int(3 * input.size_mb),
        runtime=60,
    params:
        entry=lambda wildcards: {"seed": 0, **OWN_LOGS[wildcards.evaluation]},
        code=code("evaluate_own_log.py"),
    script:
        "../scripts/evaluate_own_log.py"


rule present_own_log:
    input:
        report=rules.evaluate_own_log.output.report,
        curves=rules.evaluate_own_log.output.curves,
    output:
        text=OWN_RESULTS + "report.txt",
        csv=OWN_RESULTS + "table.csv",
        readable=multiext(OWN_RESULTS + "table", ".md", ".tex"),
        plots=multiext(OWN_RESULTS + "plot", ".pdf", ".png"),
    benchmark:
        benchmark_file("present_own_log", "evaluation")
    threads: 1
    resources:
        mem_mb=500,
        runtime=5,
    params:
        code=code("present_own_log.py"),
    script:
        "../scripts/present_own_log.py"


rule evaluations:
    input:
        expand(rules.evaluate_own_log.output, evaluation=OWN_LOGS),
        expand(rules.present_own_log.output, evaluation=OWN_LOGS),
