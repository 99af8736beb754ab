# Where the default run's time goes.


rule tabulate_rule_times:
    input:
        default_outputs(),
        first_run=FIRST_RUN,
    output:
        table_files("rule_times"),
    log:
        "results/logs/tabulate_rule_times/job.log",
    benchmark:
        "results/benchmarks/tabulate_rule_times/job.tsv"
    localrule: True
    params:
        code=code_of("review/tabulate_rule_times"),
        rules=sorted(
            script.stem
            for stage in (
                "chou2014",
                "nicol2014",
                "dynamics",
                "yahoo",
                "theory",
                "audit",
                "review",
            )
            for script in ROOT.glob(f"workflow/scripts/{stage}/*.py")
        ),
        caption=(
            "Wall time and peak memory of the default run's jobs, as each last ran. A job that "
            "compiles a kernel, or waits for another to, counts that time."
        ),
    script:
        "../scripts/review/tabulate_rule_times.py"


TARGETS["rule_times"] = rules.tabulate_rule_times.output
